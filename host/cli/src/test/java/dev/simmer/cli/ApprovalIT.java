package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.cli.Simmer.Run;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Approvals and prompts under {@code simmer run} and {@code call}, on a terminal that {@code
 * script} provides.
 */
class ApprovalIT extends EndToEnd {
  @BeforeEach
  void askBeforeTouch() {
    require("script");
    require("setsid");
    simmer.with("SIMMER_GUARD_ASK", "[\"touch *\"]").with("LAUNCHER", Simmer.LAUNCHER.toString());
  }

  @ParameterizedTest
  @CsvSource({"y, 0", "n, 2", "'', 2"})
  void thePersonDecidesAndNeitherAPipeNorEarlierTypingDoes(String answer, int code)
      throws Exception {
    Run run = atTerminal("yes | \"$LAUNCHER\" run 'touch marker'").type("y\n");

    assertThat(run.awaitOutput("[y/N]").out()).contains("touch marker");
    assertThat(home.resolve("marker")).doesNotExist();
    run.type(answer + "\n").finish().assertExit(code);

    assertThat(home.resolve("marker").toFile().exists()).isEqualTo(code == 0);
  }

  @Test
  void callAsksTooAlthoughItsArgumentsCameOnStandardInput() throws Exception {
    simmer.with("ARGUMENTS", "{\"action\": \"run\", \"command\": \"touch marker\"}");
    Run run = atTerminal("echo \"$ARGUMENTS\" | \"$LAUNCHER\" call process -").awaitOutput("[y/N]");
    assertThat(home.resolve("marker")).doesNotExist();

    run.type("y\n").finish().assertExit(0);

    assertThat(home.resolve("marker")).exists();
  }

  @Test
  void withoutATerminalNobodyIsAsked() throws Exception {
    Run run = simmer.startScript("yes | setsid --wait \"$LAUNCHER\" run 'touch marker'").finish();

    assertThat(run.assertExit(2).err()).hasLineCount(1).contains("no terminal");
    assertThat(home.resolve("marker")).doesNotExist();
  }

  @Test
  void aTerminalOnWhichAModelTypesIsNotAsked() throws Exception {
    simmer.with("INNER", "touch marker");

    Run run = simmer.run("run", "\"$LAUNCHER\" run \"$INNER\"").assertExit(2);

    assertThat(run.out()).contains("another Simmer's job").doesNotContain("[y/N]");
    assertThat(home.resolve("marker")).doesNotExist();
  }

  @Test
  void aPasswordIsNotEchoedButAnOrdinaryAnswerIs() throws Exception {
    simmer
        .with("TERM", "xterm")
        .with("ASK", "read -p Name: n; read -sp Word: w; echo ${#n} and ${#w}");
    Run run = atTerminal("\"$LAUNCHER\" run \"$ASK\"; stty -a").awaitOutput("asks for input");

    run.type("adx\177a").awaitOutput("ada").type("\n").awaitOutput("Word:").type("hunter2\n");

    assertThat(run.awaitOutput("isig").finish().out())
        .contains("3 and 7", " echo ", " icanon ")
        .doesNotContain("hunter2");
  }

  private Run atTerminal(String command) throws IOException {
    return simmer.startProgram("script", "-qefc", command, "/dev/null");
  }
}
