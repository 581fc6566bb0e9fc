package dev.simmer.terminal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * What is particular to commands on a remote. {@code .ci/remote} runs the other tests there too.
 */
@EnabledOnOs(OS.LINUX)
class RemoteTest extends TerminalFixture {
  /** Starts a daemon that leaves the session and ignores TERM. */
  private static final String DAEMON =
      "setsid -f bash -c 'trap \"\" TERM; echo $$ >daemon; exec sleep 300'; ";

  /** The far side's temporary directory, by which its processes are known too. */
  @TempDir Path spool;

  private final List<Process> connections = new CopyOnWriteArrayList<>();
  private volatile boolean reachable = true;

  RemoteTest() {
    super("remote");
  }

  @BeforeEach
  void markTheFarSide() {
    host.setting("terminal.remote", far());
  }

  @AfterEach
  void nothingIsLeft() {
    host.close();
    awaitNothingLeft();
  }

  private List<String> far(String... variables) {
    List<String> words = new ArrayList<>(List.of("env", "TMPDIR=" + spool));
    words.addAll(List.of(variables));
    return TestRemote.commandWith(words.toArray(String[]::new));
  }

  /** Has a plugin make the connections, so that the test can cut them. */
  private void useLauncher() {
    host.setting("terminal.remote", List.of()).setting("terminal.remoteLauncher", "test");
    host.plugin(
        registry ->
            registry.addLauncher(
                "test",
                (session, program) -> {
                  if (!reachable) {
                    throw new IOException("no route");
                  }
                  Process process = new ProcessBuilder(far(program.toArray(String[]::new))).start();
                  connections.add(process);
                  return process;
                }));
  }

  private void cut() {
    connections.forEach(Process::destroy);
  }

  private void awaitNothingLeft() {
    eventually()
        .untilAsserted(
            () -> {
              assertThat(spool).isEmptyDirectory();
              assertThat(ProcessHandle.allProcesses().filter(this::isFar).map(ProcessHandle::info))
                  .isEmpty();
            });
  }

  private boolean isFar(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
          .contains("TMPDIR=" + spool);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  @OnBothFaces
  void theTextArrivesByteForByteAndTheExitCodeIsTheCommands(String tool) throws IOException {
    String text = "it's \"$(touch m)\" `x` \\n %s \\x41 \\c \001\177\t\r größe 😀\n~.\n";

    ToolResult result = host.await(start(tool, "cat >text <<'END'\n" + text + "END\nexit 255"));

    assertThat(result.exitCode()).hasValue(255);
    assertThat(Files.readString(file("text"))).isEqualTo(text);
  }

  @Test
  void onlyNamedVariablesAndTheSessionsOwnTravelAndSecretsAreMasked() {
    variable("NAMED", "it's named");
    host.variable("UNNAMED", "stays here");
    host.mainSession(
        session ->
            session
                .environment(Map.of("OWN", "mine", "HOME", "/local"))
                .secretEnvironment(Map.of("KEY", "hunter2-hunter2")));

    assertThat(bash("echo $NAMED ${UNNAMED-unset} $OWN $KEY ${#KEY} $PAGER; echo $HOME").text())
        .startsWith("it's named unset mine [masked] 15 cat\n")
        .doesNotContain("/local");
    assertThat(host.session().systemPrompt()).contains("another machine");
  }

  @Test
  void commandsStartWhereTheRemoteLeavesThemUnlessASettingSaysWhere() throws IOException {
    Path inner = Files.createDirectories(file("inner/most"));
    host.setting("terminal.remoteDirectory", "inner");
    host.setting("terminal.remote", far("env", "-C", host.directory().toString()));

    assertThat(run("bash", "command", "pwd", "cwd", "most").text()).isEqualTo(inner + "\n");
    assertThat(run("bash", "command", "pwd", "cwd", "nowhere").text())
        .startsWith("Nothing was run: " + file("inner/nowhere"));
  }

  @Test
  void aSessionsOwnRemoteComesFirst() {
    Session ann = host.openSession(s -> s.attribute(Attribute.REMOTE, far("BOX=ann"))).session();
    Map<String, String> echo = Map.of("command", "echo ${BOX-shared}");

    assertThat(host.await(ann.call("bash", echo)).text()).isEqualTo("ann\n");
    assertThat(host.run("bash", echo).text()).isEqualTo("shared\n");
  }

  @Test
  void nothingRunsLocallyInPlaceOfARemoteThatFails() {
    Map<List<String>, String> reasons =
        Map.of(
            List.of("sh", "-c", "echo no route >&2; exit 255"), "code 255. no route",
            List.of("/no/such/ssh"), "/no/such/ssh",
            List.of("sh", "-c", "exec bash </dev/null"), "pass on its input",
            List.of("sh", "-c", "PATH=/nowhere exec /bin/bash"), "It lacks base64",
            List.of(), "empty command");

    reasons.forEach(
        (command, reason) -> {
          Session session = host.openSession(s -> s.attribute(Attribute.REMOTE, command)).session();
          Call call = session.call("bash", Map.of("command", "touch " + file("ran")));
          assertThat(host.await(call).text()).startsWith("Nothing was run").contains(reason);
        });
    assertThat(file("ran")).doesNotExist();
  }

  @Test
  void nothingRunsWithoutThePluginWhoseLauncherIsNamed() {
    host.setting("terminal.remote", List.of()).setting("terminal.remoteLauncher", "absent");

    assertThat(bash("touch " + file("ran")).text()).contains("absent, which no plugin offers");
    assertThat(file("ran")).doesNotExist();
  }

  @Test
  void aRemoteInOneWordIsAMistake() {
    host.setting("terminal.remote", "ssh build-7");

    assertThatThrownBy(host::session).hasMessageContaining("must list its words apart");
  }

  @Test
  void nothingConnectsBeforeAnApprovalAndWrappersRunOnTheFarSide() {
    useLauncher();
    host.plugin(
        registry -> {
          registry.addHook(
              new ToolHook() {
                @Override
                public Optional<String> question(ToolCall call) {
                  return Optional.of("May it?");
                }
              });
          registry.addCommandWrapper(
              launch -> WrapperTest.under(launch, "env", "FAR=" + launch.isRemote()));
        });

    Call call = start("bash", "echo $FAR $TMPDIR");
    Approval approval = host.awaitApproval();
    assertThat(connections).isEmpty();
    approval.approve("ann");

    assertThat(host.await(call).text()).endsWith("true " + spool + "\n");
  }

  @Test
  void aPromptIsAnsweredAndAStopKillsTheTreeEvenAcrossACut() throws IOException {
    useLauncher();
    ToolResult notice = bash(DAEMON + "read -p 'Name '; echo \"hi $REPLY\"; sleep 300");
    assertThat(notice.details()).containsEntry("waiting_for_input", true);
    int daemon = pidIn("daemon");

    cut();
    type("bash_1", "ann");
    awaitOutput("bash_1", "hi ann");
    reachable = false;
    cut();
    ToolResult killed = run("kill_bash", "bash_id", "bash_1");

    assertThat(killed.text()).contains("has not confirmed the stop");
    assertThat(isRunning(daemon)).isTrue();
    reachable = true;
    eventually().until(() -> !isRunning(daemon));
  }

  @Test
  void cutsNeitherLoseNorDoubleInputOrOutput() {
    useLauncher();
    String id = "process_1";
    String script = "while read n && ((n)); do seq $((n * 50000)) $((n * 50000 + 49999)); done";
    run("process", "action", "start", "command", script + "; echo over >&2; exit 9");

    int rounds = count(4, 50);
    for (int round = 1; round <= rounds; round++) {
      int earlier = connections.size();
      ToolResult sent = run("process", "action", "write", "id", id, "data", round + "\n");
      assertThat(sent.isError()).as("round %d: %s", round, sent.text()).isFalse();
      cut();
      eventually().until(() -> connections.size() > earlier);
    }
    run("process", "action", "write", "id", id, "data", "0\n");

    assertThat(host.awaitEvent().payload())
        .containsEntry("exitCode", 9)
        .containsEntry("stderr", "over\n");
    String expected =
        IntStream.range(50_000, (rounds + 1) * 50_000).mapToObj(n -> n + "\n").collect(joining());
    assertThat(printed(id).equals(expected)).isTrue();
  }

  @Test
  void theNextHostAdoptsTheTerminalAndAnswersNoQueryTwice() {
    host.restartable();
    String id =
        background(
            "stty -echo -icanon; printf '\\033[6n'; read -d R; stty icanon; echo one; read; echo \"got $REPLY\"; stty size; exit 3");
    awaitOutput(id, "one");
    run("bash_resize", "bash_id", id, "cols", 50);

    host.restart();
    awaitPrompt(id);
    type(id, "it");

    eventually().until(() -> job(id).exitCode().isPresent());
    assertThat(job(id).exitCode()).hasValue(3);
    assertThat(printed(id)).isEqualTo("\033[6none\r\ngot it\r\n40 50\r\n");
  }

  @Test
  @EnabledIfSystemProperty(named = "simmer.launcher", matches = "remote")
  void theRemoteKeepsABoundedEndOfTheOutputAndTheNextHostStatesTheGap() {
    host.restartable();
    String id = "process_1";
    run("process", "action", "start", "command", "yes 123456789 | head -c 36000000; read");
    eventually().until(() -> job(id).outputSize() == 36_000_000);

    host.restart();
    run("process", "action", "write", "id", id, "data", "\n");
    eventually().until(() -> job(id).exitCode().isPresent());

    String[] noteAndRest = printed(id).split("\n", 2);
    assertThat(noteAndRest[0]).startsWith("[Missing here: ");
    long missing = Long.parseLong(noteAndRest[0].replaceAll("\\D", ""));
    assertThat(missing).isBetween(2_000_000L, 3_000_000L);
    assertThat(noteAndRest[1].equals("123456789\n".repeat((int) (36_000_000 - missing) / 10)))
        .isTrue();
  }

  @Test
  void aCommandThatNobodyClaimsIsKilledAndKeepsItsEarlierOutput() throws IOException {
    useLauncher();
    host.restartable().setting("terminal.surviveSeconds", 1);
    String id = background(DAEMON + "echo begun; sleep 300");
    awaitOutput(id, "begun");
    int daemon = pidIn("daemon");

    reachable = false;
    host.restart();
    awaitNothingLeft();
    assertThat(isRunning(daemon)).isFalse();
    reachable = true;

    Event ending = host.awaitEvent();
    assertThat(ending.payload()).containsEntry("status", "lost");
    assertThat(ending.text()).contains("begun", "no longer has the command");
  }

  @Test
  void aTimeoutHoldsWithoutAHost() throws IOException {
    useLauncher();
    host.restartable();
    run("bash", "command", "echo $$ >pid; sleep 300", "timeout", 2, "run_in_background", true);
    int pid = pidIn("pid");

    reachable = false;
    host.restart();
    eventually().until(() -> !isRunning(pid));
    reachable = true;
    eventually()
        .until(
            () -> {
              host.advance(Duration.ofMillis(100));
              return !host.events().isEmpty();
            });

    assertThat(host.awaitEvent().payload()).containsEntry("status", "timed_out");
  }

  @Test
  void aProcessThatEscapesWithThePipesDoesNotHoldUpTheEnding() throws IOException {
    String escape = "setsid -f env -i bash -c 'echo $$ >pid; " + GATE + "' 63<&-; ";

    ToolResult result = process(escape + "until [ -s pid ]; do sleep 0.02; done; echo out; exit 4");
    openGate();

    assertThat(result.exitCode()).hasValue(4);
    assertThat(result.details()).containsEntry("stdout", "out\n").containsEntry("stderr", "");
    int pid = pidIn("pid");
    eventually().until(() -> !isRunning(pid));
  }

  @Test
  void aKeeperThatIsKilledIsClearedAwayAndReported() throws IOException {
    String keeper = "k=$(cat \"$(dirname \"$(readlink /proc/$$/fd/63)\")/keeper\"); ";

    ToolResult result = bash(DAEMON + keeper + "kill -KILL ${k%:*}; sleep 300");

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("no longer has the command");
    int daemon = pidIn("daemon");
    eventually().until(() -> !isRunning(daemon));
  }
}
