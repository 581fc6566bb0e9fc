package dev.simmer.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.ToolDefinition;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schemas are pinned, and arguments are taken as models send them. */
@EnabledOnOs(OS.LINUX)
class ArgumentsTest extends TerminalFixture {
  @Test
  void theToolsAreThePublishedOnesAndCostFewTokens() throws IOException {
    String tools =
        host.session().tools().stream()
            .filter(tool -> !tool.name().equals("jobs"))
            .map(ArgumentsTest::json)
            .collect(Collectors.joining("\n", "", "\n"));

    try (InputStream golden = getClass().getResourceAsStream("tools.jsonl")) {
      assertThat(tools).isEqualTo(new String(golden.readAllBytes(), UTF_8));
    }
    assertThat(tools).hasSizeLessThan(5300);
  }

  private static String json(ToolDefinition tool) {
    return "{\"name\":\"%s\",\"description\":\"%s\",\"inputSchema\":%s}"
        .formatted(tool.name(), tool.description(), tool.inputSchema());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"timeout\":\"45\"",
        "\"timeout\":45.0,\"cols\":\"80\"",
        "\"timeout\":0,\"wait\":-1",
        "\"timeout\":1e30,\"wait\":1e30",
        "\"timeout\":null,\"cwd\":\"\",\"description\":\"\"",
        "\"run_in_background\":\"false\""
      })
  void whatHasAPlainMeaningIsTaken(String more) {
    assertThat(host.run("bash", "{\"command\":\"echo ok\"," + more + "}").text()).isEqualTo("ok\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bash        | {}                                                   | command",
        "bash        | {\"command\":\"touch marker\",\"timeo                | JSON",
        "bash        | {\"command\":\" \"}                                  | command",
        "bash        | {\"command\":\"touch marker\",\"timeout\":\"soon\"}  | timeout",
        "bash        | {\"command\":\"touch marker\",\"cols\":0}            | cols",
        "bash        | {\"command\":\"touch marker\",\"rows\":100000}       | rows",
        "shell       | {}                                                   | bash_output",
        "process     | {\"action\":\"launch\"}                              | start",
        "process     | {\"action\":\"run\"}                                 | command",
        "process     | {\"action\":\"poll\"}                                | id",
        "process     | {\"action\":\"write\",\"id\":\"bash_1\"}             | data",
        "bash_output | {\"bash_id\":\"bash_9\"}                             | bash_1",
        "bash_output | {\"bash_id\":\"bash_1\",\"view\":\"hex\"}            | screen",
        "bash_output | {\"bash_id\":\"bash_1\",\"filter\":\"(\"}            | filter",
        "bash_output | {\"bash_id\":\"bash_1\",\"offset\":-1}               | offset",
        "bash_input  | {\"bash_id\":\"bash_1\"}                             | keys",
        "bash_input  | {\"bash_id\":\"bash_1\",\"keys\":[\"q\"]}            | escape",
        "bash_resize | {\"bash_id\":\"bash_1\"}                             | cols",
        "kill_bash   | {}                                                   | all"
      })
  void anythingElseIsOneErrorThatNamesTheFieldOrTheChoices(String tool, String json, String hint) {
    background("sleep 300");

    ToolResult result = host.run(tool, json);

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains(hint).doesNotContain("Exception");
    assertThat(file("marker")).doesNotExist();
    assertThat(job("bash_1").status()).isEqualTo(JobStatus.RUNNING);
  }

  @Test
  void halfACharacterIsRefusedRatherThanBecomingAWildcard() throws IOException {
    Files.createFile(file("a"));
    String id = background("bash --norc");
    String remove = "rm \ud800\n";

    List<ToolResult> results =
        List.of(
            bash(remove),
            type(id, remove),
            run("bash", "command", "true", "cwd", "\udc00"),
            run("process", "action", "run", "command", "bash", "data", remove),
            run("process", "action", "write", "id", id, "data", remove));

    assertThat(results).allMatch(result -> result.isError() && result.text().contains("surrogate"));
    assertThat(file("a")).exists();
  }

  @Test
  void aRefusedActionStillNamesItsJobAndStatus() {
    bash("true");

    for (ToolResult result :
        List.of(
            type("bash_1", "x"),
            run("bash_resize", "bash_id", "bash_1", "cols", 80),
            run("bash_output", "bash_id", "bash_1", "filter", "("))) {
      assertThat(result.isError()).isTrue();
      assertThat(result.details())
          .containsEntry("bash_id", "bash_1")
          .containsEntry("status", "exited");
    }
    assertThat(run("process", "action", "write", "id", "bash_1", "data", "x").details())
        .containsEntry("id", "bash_1")
        .containsEntry("status", "exited");
  }

  @Test
  void aCommandRunsUpToTheLimitAndIsRefusedPastIt() {
    String atLimit = "echo ok #" + "x".repeat(1024 * 1024 - 9);

    assertThat(bash(atLimit).text()).isEqualTo("ok\n");
    assertThat(bash(atLimit + "x").isError()).isTrue();
  }

  @Test
  void anotherPluginsJobCanBeReadAndKilledButTakesNoInput() {
    record None() {}
    host.plugin(
        registry ->
            registry.addTool(
                ToolSpec.of("nap", "Sleeps.", None.class),
                (none, job) -> {
                  job.handOff();
                  job.sleep(Duration.ofDays(1));
                  return ToolResult.of("rested");
                }));
    run("nap");

    assertThat(run("bash_output", "bash_id", "nap_1").details()).containsEntry("status", "running");
    assertThat(type("nap_1", "hello").text()).contains("takes no input");
    assertThat(run("kill_bash", "bash_id", "nap_1").details()).containsEntry("status", "killed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bash_output | \"id\":\"bash_1\",\"pattern\":\"x\"",
        "bash_input  | \"job_id\":\"bash_1\",\"input\":\"x\"",
        "bash_resize | \"id\":\"bash_1\",\"cols\":80",
        "kill_bash   | \"ids\":[\"bash_1\"]",
        "process     | \"action\":\"status\",\"bash_id\":\"bash_1\""
      })
  void theNameThatAnotherToolHasForAJobIsUnderstood(String tool, String arguments) {
    background("cat");

    ToolResult result = host.run(tool, "{" + arguments + "}");

    assertThat(result.isError()).as(result.text()).isFalse();
    assertThat(result.details()).containsValue("bash_1");
  }

  @Test
  void aTimeoutThatLooksLikeMillisecondsIsSaidToBeSecondsUnlessAHookAddedIt() {
    ToolHook addsTenHours =
        new ToolHook() {
          @Override
          public Map<String, Object> rewrite(ToolCall call) {
            Map<String, Object> arguments = new HashMap<>(call.arguments());
            arguments.putIfAbsent("timeout", 36_000);
            return arguments;
          }
        };
    host.plugin(registry -> registry.addHook(addsTenHours));

    assertThat(run("bash", "command", "echo ok", "timeout", 120_000).text())
        .contains("ok\n", "timeout is in seconds", "33 hours");
    assertThat(run("bash", "command", "echo ok", "timeout", 3600).text()).isEqualTo("ok\n");
    assertThat(bash("echo ok").text()).isEqualTo("ok\n");
  }
}
