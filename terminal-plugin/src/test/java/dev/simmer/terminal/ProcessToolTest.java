package dev.simmer.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Turn;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnBothLaunchers
class ProcessToolTest extends TerminalFixture {
  ProcessToolTest(String launcher) {
    super(launcher);
  }

  private ToolResult act(String action, String id) {
    return run("process", "action", action, "id", id);
  }

  @Test
  void aJobThatAwaitsApprovalIsNotCalledRunning() {
    ToolHook ask =
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return Optional.of("May it?").filter(question -> call.tool().equals("bash"));
          }
        };
    host.plugin(registry -> registry.addHook(ask));
    Call call = start("bash", "sleep 300");
    Approval approval = host.awaitApproval();
    host.advance(BUDGET);
    host.await(call);

    String waiting = "bash_1: not started, waiting for a person's approval";
    assertThat(act("status", "bash_1").text()).startsWith(waiting);
    assertThat(run("process", "action", "list").text()).startsWith(waiting);
    approval.approve("ann");
    assertThat(act("status", "bash_1").text()).startsWith("bash_1: running");
  }

  @Test
  void aRunOf77SecondsIsOneCallAndNoEvent() throws Exception {
    Call call = start("process", GATE + "; echo out; echo err >&2; exit 4");

    host.advance(Duration.ofSeconds(77));
    openGate();

    assertThat(host.await(call).details())
        .isEqualTo(
            Map.of(
                "id",
                "process_1",
                "status",
                "exited",
                "exitCode",
                4,
                "success",
                false,
                "stdout",
                "out\n",
                "stderr",
                "err\n"));
    assertNoEvents();
  }

  @Test
  void aRunOf200SecondsIsOneNoticeAndOneWakeAfterTheTurn() throws Exception {
    try (Turn turn = host.session().beginTurn()) {
      Call call = start("process", "echo first; " + GATE + "; echo last; echo err >&2");
      awaitOutput("process_1", "first");
      host.advance(Duration.ofMinutes(2));
      assertThat(host.await(call).details())
          .isEqualTo(
              Map.of(
                  "id",
                  "process_1",
                  "status",
                  "running",
                  "detached",
                  true,
                  "willNotify",
                  true,
                  "stdout",
                  "first\n",
                  "stderr",
                  ""));

      host.advance(Duration.ofSeconds(80));
      openGate();
      eventually().until(() -> !job("process_1").isAlive());
      assertThat(host.wakes()).isEmpty();
    }
    host.session().awaitNothingOwed();

    assertThat(host.wakes()).hasSize(1);
    assertThat(host.awaitEvent().payload())
        .isEqualTo(
            Map.of(
                "id",
                "process_1",
                "status",
                "exited",
                "exitCode",
                0,
                "success",
                true,
                "stdout",
                "first\nlast\n",
                "stderr",
                "err\n"));
  }

  @Test
  void runGetsItsDataAndThenTheEndOfInput() {
    String data = "größe\n".repeat(100_000);

    ToolResult copied = run("process", "action", "run", "command", "cat", "data", data);
    ToolResult unread = run("process", "action", "run", "command", "exit 2", "data", data);

    assertThat(copied.exitCode()).hasValue(0);
    assertThat(printed("process_1").equals(data)).isTrue();
    assertThat(unread.exitCode()).hasValue(2);
  }

  @Test
  void startKeepsInputOpenAndWriteLeavesTheCursorAlone() {
    String id = "process_1";
    run("process", "action", "start", "command", "cat");

    run("process", "action", "write", "id", id, "data", "one\n");
    awaitOutput(id, "one");
    ToolResult written = run("process", "action", "write", "id", id, "data", "two\n");
    awaitOutput(id, "two");

    assertThat(written.text()).doesNotContain("one");
    assertThat(written.details()).isEqualTo(Map.of("id", id, "status", "running"));
    assertThat(act("log", id).details()).containsEntry("stdout", "one\ntwo\n");
    assertThat(act("poll", id).details()).containsEntry("stdout", "one\ntwo\n");
    assertThat(act("poll", id).details()).containsEntry("stdout", "");
    assertThat(act("log", id).details()).containsEntry("stdout", "one\ntwo\n");
    assertThat(act("status", id).details()).isEqualTo(Map.of("id", id, "status", "running"));
    assertThat(run("process", "action", "list").text()).isEqualTo(id + ": running (cat)");
    assertThat(act("kill", id).details()).contains(entry("id", id), entry("status", "killed"));
    assertThat(run("process", "action", "write", "id", id, "data", "x").text()).contains("ended");
  }

  @Test
  void theBashToolsWorkOnAJobOnPipes() {
    String id = "process_1";
    run("process", "action", "start", "command", "sort", "data", "b\n");

    assertThat(press(id, "ctrl+c").isError()).isTrue();
    assertThat(run("bash_resize", "bash_id", id, "cols", 80).text()).contains("no terminal");
    run("bash_input", "bash_id", id, "input", "a", "keys", List.of("ctrl+d"));

    eventually().until(() -> !job(id).isAlive());
    assertThat(run("bash_output", "bash_id", id, "view", "screen").text()).startsWith("a\nb\n[");
  }

  @Test
  void runIsKilledAfterFourHoursAndStartNever() {
    run("process", "action", "run", "command", "sleep 300", "waitMs", 0);
    run("process", "action", "start", "command", "sleep 300");

    host.advance(Duration.ofHours(4));

    assertThat(host.awaitEvent().payload())
        .contains(entry("id", "process_1"), entry("status", "timed_out"), entry("success", false));
    assertThat(job("process_2").status()).isEqualTo(JobStatus.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeoutMs", "silenceTimeoutMs"})
  void aLimitKills(String limit) {
    Call call = call("process", "action", "run", "command", "sleep 300", limit, 1500);

    host.advance(Duration.ofMillis(1500));

    assertThat(host.await(call).isError()).isTrue();
    assertThat(host.await(call).details()).containsEntry("status", "timed_out");
  }

  @Test
  void dataForAJobThatHasClosedItsStdinIsRefused() {
    run("process", "action", "start", "command", "exec <&-; echo closed; sleep 300");
    awaitOutput("process_1", "closed");

    ToolResult result = run("process", "action", "write", "id", "process_1", "data", "yes\n");

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("closed its stdin");
  }
}
