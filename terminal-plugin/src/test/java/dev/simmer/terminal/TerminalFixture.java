package dev.simmer.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Call;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.internal.linux.ProcFs;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real processes under the real host, whose clock moves only when a test moves it. */
public abstract class TerminalFixture {
  static final Duration BUDGET = Duration.ofSeconds(270);

  /** The bash under test: {@code mvn test -Dsimmer.bash=/path/to/bash} names another. */
  public static final String BASH = System.getProperty("simmer.bash", "bash");

  /**
   * The launcher of a test that needs only one. Bash 3 takes {@code -Dsimmer.launcher=portable},
   * and {@code remote} selects the {@link TestRemote}.
   */
  static final String LAUNCHER = System.getProperty("simmer.launcher", "auto");

  /** Blocks a command until the test calls {@link #openGate}. */
  static final String GATE = "until [ -e gate ]; do sleep 0.02; done";

  @RegisterExtension protected final TestHost host;
  final boolean portable;
  final boolean remote;
  private final List<String> namedVariables = new ArrayList<>();

  protected TerminalFixture() {
    this(LAUNCHER);
  }

  TerminalFixture(String launcher) {
    portable = launcher.equals("portable");
    remote = launcher.equals("remote");
    host = newHost(launcher).ttlSeconds(300);
  }

  static TestHost newHost(String launcher) {
    TestHost host = TestHost.of(new TerminalPlugin());
    return launcher.equals("remote")
        ? host.setting("terminal.remote", TestRemote.COMMAND)
            .setting("terminal.remoteDirectory", host.directory().toString())
        : host.setting("terminal.launcher", launcher).setting("terminal.shell", BASH);
  }

  /** Gives commands a variable of the host's, which a remote gets only if a setting names it. */
  void variable(String name, String value) {
    namedVariables.add(name);
    host.variable(name, value).setting("terminal.remoteVariables", List.copyOf(namedVariables));
  }

  static Stream<String> launchers() {
    return LAUNCHER.equals("remote")
        ? Stream.of(LAUNCHER)
        : Stream.of(LAUNCHER, "portable").distinct();
  }

  public static int count(int quick, int soak) {
    return Boolean.getBoolean("simmer.soak") ? soak : quick;
  }

  public static ConditionFactory eventually() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .pollInSameThread();
  }

  static Map<String, Object> arguments(Object... namesAndValues) {
    Map<String, Object> arguments = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return arguments;
  }

  public ToolResult run(String tool, Object... namesAndValues) {
    return host.run(tool, arguments(namesAndValues));
  }

  Call call(String tool, Object... namesAndValues) {
    return host.call(tool, arguments(namesAndValues));
  }

  public ToolResult bash(String command) {
    return run("bash", "command", command);
  }

  ToolResult process(String command) {
    return run("process", "action", "run", "command", command);
  }

  /** Runs a command in the foreground through whichever face {@code tool} names. */
  public Call start(String tool, String command) {
    return tool.equals("bash")
        ? call(tool, "command", command)
        : call(tool, "action", "run", "command", command);
  }

  String background(String command) {
    ToolResult notice = run("bash", "command", command, "run_in_background", true);
    assertThat(notice.details()).as(notice.text()).containsKey("bash_id");
    return (String) notice.details().get("bash_id");
  }

  ToolResult type(String id, String input) {
    return run("bash_input", "bash_id", id, "input", input);
  }

  ToolResult press(String id, String... keys) {
    return run("bash_input", "bash_id", id, "keys", List.of(keys));
  }

  JobHandle job(String id) {
    return host.session().extensionContext().job(id);
  }

  /** Returns all that a job has printed, without counting as a read by the model. */
  String printed(String id) {
    try (InputStream output = job(id).rawStdout(0)) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void awaitOutput(String id, String text) {
    eventually().untilAsserted(() -> assertThat(printed(id)).contains(text));
  }

  void awaitPrompt(String id) {
    eventually().until(() -> job(id).isWaitingForInput());
  }

  public Path file(String name) {
    return host.directory().resolve(name);
  }

  void openGate() throws IOException {
    Files.createFile(file("gate"));
  }

  /** Returns the id that a command writes to a file with {@code echo $! > name}. */
  int pidIn(String name) throws IOException {
    return pidIn(file(name));
  }

  static int pidIn(Path file) throws IOException {
    eventually().until(() -> Files.exists(file) && Files.size(file) > 0);
    return Integer.parseInt(Files.readString(file).strip());
  }

  /** Unlike {@link ProcessHandle#isAlive}, does not count a zombie that init has yet to reap. */
  public static boolean isRunning(int pid) {
    return TestRemote.IS_CONTAINER
        ? TestRemote.run("cat /proc/" + pid + "/stat").matches("(?s).*\\) [^Z] .*")
        : ProcFs.stat(pid) != null;
  }

  /** Skips the test if a program is missing, except in CI, where that is a failure. */
  static void assumeInstalled(String program) {
    if (TestRemote.IS_CONTAINER) {
      Assumptions.assumeTrue(List.of("bash", "cat", "timeout").contains(program), "it is bare");
    }
    boolean installed =
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    assertThat(installed || !"true".equals(System.getenv("CI")))
        .as("%s is installed", program)
        .isTrue();
    Assumptions.assumeTrue(installed, program + " is missing");
  }

  boolean isBash3() {
    return process("echo $BASH_VERSINFO").text().equals("3\n");
  }

  /** Fails if the session has been, or would yet be, woken. */
  void assertNoEvents() throws InterruptedException {
    host.session().awaitNothingOwed();
    assertThat(host.events()).isEmpty();
  }

  /**
   * A build started with {@code &} or nohup ignores signals, which only Linux's launcher resets.
   */
  static boolean isIgnoredByChildren(String signal) throws Exception {
    return new ProcessBuilder("bash", "-c", "kill -" + signal + " $$").start().waitFor() == 0;
  }
}
