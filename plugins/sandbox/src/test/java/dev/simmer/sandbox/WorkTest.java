package dev.simmer.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolResult;
import dev.simmer.task.TaskPlugin;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What works in the sandbox as it does outside. */
class WorkTest {
  private static final Duration HANG = Duration.ofMinutes(1);

  @RegisterExtension final Machine machine = new Machine();
  private final TestHost host = machine.host;

  @Test
  void keepsTheTextTheVariablesAndTheExitCode() throws IOException {
    host.variable("LANGUAGE", "a b").variable("TMPDIR", "/var/tmp").variable("OWN", "$(id)");
    Session session = machine.open("work");
    String command = "echo größe \"$LANGUAGE $TMPDIR $OWN\" >/dev/stdout; exit 3";

    Call call = session.call("bash", Map.of("command", command));

    assertThat(host.await(call).text()).startsWith("größe a b /tmp $(id)");
    assertThat(host.await(call).exitCode()).hasValue(3);
    assertThat(call.job().orElseThrow().label()).isEqualTo(command);
    assertThat(machine.call(session, "bash", Map.of("command", "kill -KILL $$")).exitCode())
        .hasValue(137);
  }

  @Test
  void aPromptOnTheTerminalIsSeenAndAnswered() throws IOException {
    host.systemClock().ttlSeconds(300);
    Session session = machine.open("work");

    String asks = "read -rsp 'Password: ' word </dev/tty; echo got ${#word}";
    ToolResult notice = machine.call(session, "bash", Map.of("command", asks));
    String reply = type(session, Map.of("input", "sesame"), "got 6");

    assertThat(notice.details()).containsEntry("waiting_for_input", true);
    assertThat(reply).doesNotContain("sesame");
  }

  @Test
  void aPromptIsSeenWhenTheProgramReopensItsTerminalByName() throws IOException {
    host.systemClock().ttlSeconds(45);
    // Node does this.
    Map<String, String> asks = Map.of("command", "read -rp 'Name? ' <\"$(tty)\"");

    assertThat(machine.call(machine.open("work"), "bash", asks).details())
        .containsEntry("waiting_for_input", true);
  }

  @Test
  void aSessionsCommandsHaveDistinctIdsAndOnlyTheyCanSignalEachOther() throws IOException {
    Session session = machine.open("work");
    Session other = machine.open("work");
    String waits = "echo first >/tmp/report.$$; echo $$ >id; mv id pid; exec sleep 600";
    Call first = session.call("bash", Map.of("command", waits));
    await().atMost(HANG).until(() -> Files.exists(machine.path("work/pid")));

    assertThat(machine.succeeds(session, "echo second >/tmp/report.$$; cat /tmp/report.*").lines())
        .containsExactlyInAnyOrder("first", "second");
    assertThat(machine.succeeds(other, "cat /proc/[0-9]*/comm")).doesNotContain("sleep");
    machine.succeeds(session, "kill $(<pid)");

    assertThat(host.await(first).exitCode()).hasValue(143);
  }

  @Test
  void aWritableDeviceOpens() throws IOException {
    host.setting("sandbox.writable", "/dev/zero");

    machine.succeeds(machine.open("work"), "head -c 1 /dev/zero >/dev/zero");
  }

  @Test
  void aReplSurvivesCtrlCWhichEndsAnOrdinaryCommand() throws IOException {
    host.systemClock().ttlSeconds(300);
    Session session = machine.open("work");
    machine.call(session, "bash", Map.of("command", "bash --norc -i"));

    type(session, Map.of("input", "(echo $((6 * 7)); exec sleep 600)"), "42");
    type(session, Map.of("keys", List.of("ctrl+c")), "^C");
    type(session, Map.of("input", "echo status $?"), "status 130");
    type(session, Map.of("input", "exit 5"), "code 5");
  }

  @Test
  void aProgramThatCatchesCtrlCKeepsItsJob() throws IOException {
    host.systemClock().ttlSeconds(300);
    Session session = machine.open("work");
    String catches = "trap 'echo caught' INT; until read -r code; do :; done; exit $code";
    machine.call(session, "bash", Map.of("command", catches));

    type(session, Map.of("keys", List.of("ctrl+c")), "caught");
    type(session, Map.of("input", "5"), "code 5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheSameSessionReachesADevServer(boolean leftBehind) throws IOException {
    Session session = machine.open("work");
    Session other = machine.open("work");
    String server = machine.devServer(machine.path("work"));

    machine.call(
        session,
        "bash",
        Map.of("command", leftBehind ? server + " &" : server, "run_in_background", !leftBehind));

    assertThat(machine.succeeds(session, DevServer.VISIT)).isEqualTo("hello");
    machine.fails(other, DevServer.VISIT, "Connection refused");
    host.host().reload();
    assertThat(machine.succeeds(session, DevServer.VISIT)).isEqualTo("hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "task"})
  void aStopLetsTheCommandTidyUpAndThenEndsItsWholeTree(String tool) throws IOException {
    host.plugin(new TaskPlugin()).setting("task.command", "bash");
    Session session = machine.open("work");
    String daemon = machine.path("daemon").toString();
    String command =
        "trap 'touch tidied; exit' TERM; (setsid env -i bash -c 'exec -a \"$0\" sleep 600' '%s' &);"
            + " touch ready; sleep 600 & wait";
    String script = command.formatted(daemon);
    Call call =
        session.call(
            tool,
            tool.equals("bash")
                ? Map.of("command", script, "timeout", 10)
                : Map.of("prompt", script));
    await().atMost(HANG).until(() -> Files.exists(machine.path("work/ready")) && runs(daemon));

    if (tool.equals("bash")) {
      host.advance(Duration.ofSeconds(10));
    } else {
      call.cancel();
    }

    assertThat(host.await(call).isError()).isTrue();
    assertThat(call.job().orElseThrow().status())
        .isEqualTo(tool.equals("bash") ? JobStatus.TIMED_OUT : JobStatus.ABORTED);
    assertThat(machine.path("work/tidied")).exists();
    if (tool.equals("task")) {
      // That tool does not follow a daemon, which then ends with the session.
      session.close();
    }
    await().atMost(HANG).until(() -> !runs(daemon));
  }

  @Test
  void afterARestartNewCommandsShareTheNetworkAndTmpOfThoseThatSurvived() throws IOException {
    Path workspace = Files.createDirectory(machine.path("work"));
    host.restartable()
        .setting("terminal.surviveSeconds", 60)
        .mainSession(options -> options.directory(workspace));
    String server = "echo kept >/tmp/note; " + machine.devServer(workspace);
    host.run("bash", Map.of("command", server, "run_in_background", true));
    machine.succeeds(host.session(), DevServer.VISIT);

    host.restart();

    assertThat(machine.succeeds(host.session(), DevServer.VISIT + "; cat /tmp/note"))
        .isEqualTo("hello\nkept");
  }

  @Test
  void closingTheSessionEndsItsHolderAndDeletesItsTmp() throws IOException {
    Session session = machine.open("work");
    Holder.Held holder = holderOf(session);
    machine.succeeds(session, "mkdir /tmp/locked; touch /tmp/locked/file; chmod 500 /tmp/locked");
    assertThat(holder.directory()).isDirectoryRecursivelyContaining("glob:**/locked/file");

    session.close();

    await().atMost(HANG).until(() -> Files.notExists(holder.directory()));
    await().atMost(HANG).until(() -> !runs(holder.directory().toString()));
  }

  @Test
  void aHolderThatWasKilledIsReplaced() throws IOException {
    Session session = machine.open("work");
    Holder.Held holder = holderOf(session);

    ProcessHandle.of(holder.pid()).orElseThrow().destroyForcibly();
    await().atMost(HANG).until(() -> !runs(holder.directory().toString()));

    machine.succeeds(session, "touch /tmp/new");
    Machine.delete(holder.directory());
  }

  /** Finds the holder as a session's next host would. */
  private Holder.Held holderOf(Session session) throws IOException {
    machine.succeeds(session, "true");
    try (Holder finder =
        new Holder(session.extensionContext(), new Programs(List.of()), new HashSet<>())) {
      return finder.join();
    }
  }

  /** Types into the first job, and returns what it prints up to the expected text. */
  private String type(Session session, Map<String, Object> input, String expected) {
    Map<String, Object> arguments = new HashMap<>(input);
    arguments.put("bash_id", "bash_1");
    StringBuilder seen = new StringBuilder(machine.call(session, "bash_input", arguments).text());
    await()
        .atMost(HANG)
        .untilAsserted(
            () -> {
              seen.append(machine.call(session, "bash_output", Map.of("bash_id", "bash_1")).text());
              assertThat(seen).contains(expected);
            });
    return seen.toString();
  }

  /** Returns whether a process has this among the words of its command line. */
  private static boolean runs(String word) {
    return ProcessHandle.allProcesses()
        .flatMap(process -> commandLine(process.pid()))
        .anyMatch(word::equals);
  }

  private static Stream<String> commandLine(long pid) {
    try {
      return Stream.of(Files.readString(Path.of("/proc/" + pid + "/cmdline")).split("\0"));
    } catch (IOException gone) {
      return Stream.empty();
    }
  }
}
