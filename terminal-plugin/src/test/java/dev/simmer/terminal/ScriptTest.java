package dev.simmer.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A command runs as bash would run it from a file, in the right place and environment. */
@OnBothLaunchers
class ScriptTest extends TerminalFixture {
  ScriptTest(String launcher) {
    super(launcher);
  }

  @OnBothFaces
  void oddScriptsDoWhatBashDoesWithAFile(String tool) throws Exception {
    List<String> scripts =
        List.of(
            "set -eu; false; echo unreachable",
            "set -u; echo $unset_variable; echo unreachable",
            "exec echo replaced",
            "echo '!x' \"!y\" '$(touch marker)' \\\\",
            "cat <<EOF\nno end",
            "echo first\nif then",
            "echo $# $LINENO\necho $LINENO",
            "return 4; echo goes on",
            "trap 'echo failed' ERR; false",
            "trap 'echo leaving' EXIT; exit 7",
            "set -x; true",
            "shopt -s expand_aliases\nalias hi='echo hello'\nhi",
            "[[ ${BASH_SOURCE[0]} == \"$0\" ]] && echo main",
            "echo $-; trap -p | grep -v \"^trap -- '' \"; jobs",
            "no-such-program",
            "exec 3>out 4>&3 5>&3; echo kept >&5; cat out",
            "echo one # no line break at the end \\",
            "x=1\n".repeat(75_000) + "echo $x",
            "echo " + "y".repeat(140_000) + " | wc -c");
    for (String script : scripts) {
      Path file = Files.writeString(file("script"), script);
      Process reference =
          new ProcessBuilder(BASH, file.toString())
              .directory(host.directory().toFile())
              .redirectErrorStream(tool.equals("bash"))
              .start();
      String expected = new String(reference.getInputStream().readAllBytes(), UTF_8);

      ToolResult result = host.await(start(tool, script));

      String label = script.substring(0, Math.min(60, script.length()));
      String id = host.session().extensionContext().jobs().stream().reduce((a, b) -> b).get().id();
      assertThat(withoutScriptName(printed(id).replace("\r\n", "\n")))
          .as(label)
          .isEqualTo(withoutScriptName(expected));
      assertThat(result.exitCode()).as(label).hasValue(reference.waitFor());
      assertThat(result.isError()).as(label).isFalse();
    }
    assertThat(file("marker")).doesNotExist();
  }

  private static String withoutScriptName(String output) {
    return output.replaceAll("(?m)^(\\S+: )+line", "line");
  }

  @Test
  void aCommandThatReadsItsInputDoesNotEatTheScript() {
    assertThat(process("cat\necho after").details()).containsEntry("stdout", "after\n");
  }

  @Test
  void theLeadersOwnCodeShowsNeitherInItsCommandLineNorToTheCommand() {
    assertThat(bash("tr '\\0' ' ' </proc/$PPID/cmdline; env").text())
        .contains("--norc")
        .doesNotContain("trap");
  }

  @Test
  void nothingCarriesOver() {
    bash("mkdir inner; cd inner; export KEPT=1; umask 777; stty raw");

    assertThat(bash("echo \"[$KEPT] $PWD\"; stty -a | grep -c -- -icanon; true").text())
        .isEqualTo("[] " + host.directory() + "\n0\n");
  }

  @OnBothFaces
  void deathIsNeverASuccess(String tool) throws Exception {
    for (var signal : Map.of("KILL", 137, "TERM", 143, "INT", 130, "HUP", 129).entrySet()) {
      if (portable && isIgnoredByChildren(signal.getKey())) {
        continue;
      }
      ToolResult result = host.await(start(tool, "echo half; kill -" + signal.getKey() + " $$"));

      assertThat(result.exitCode()).hasValue(signal.getValue());
      assertThat(result.text()).startsWith("half\n").contains("code " + signal.getValue());
      assertThat(result.details()).doesNotContainEntry("success", true);
    }
  }

  @Test
  void deathInTheBackgroundIsNeverASuccess() {
    background("echo half; kill -KILL $$");

    assertThat(host.awaitEvent().payload())
        .containsEntry("exitCode", 137)
        .containsEntry("success", false)
        .containsEntry("stdout", "half\n");
  }

  @OnBothFaces
  void aCommandMaySignalItsOwnGroupOrParent(String tool) {
    assertThat(host.await(start(tool, "trap 'exit 5' TERM; kill -- -$$")).exitCode()).hasValue(5);
    assertThat(host.await(start(tool, "kill $PPID; exit 6")).exitCode()).hasValue(6);
    assertThat(host.await(start(tool, "kill -KILL $PPID")).exitCode()).hasValue(137);
  }

  @OnBothFaces
  void aCommandThatStopsItselfIsResumed(String tool) {
    assumeFalse(isBash3(), "macOS's bash does not see that a job has stopped");

    assertThat(host.await(start(tool, "kill -STOP $$; exit 7")).exitCode()).hasValue(7);
  }

  @Test
  void aMissingDirectoryIsAnErrorAndNothingRuns() throws Exception {
    Files.createFile(file("plain"));
    String touch = "touch " + file("marker");
    for (String cwd : List.of("nowhere", "plain")) {
      List<ToolResult> results =
          List.of(
              run("bash", "command", touch, "cwd", cwd),
              run("bash", "command", touch, "cwd", cwd, "run_in_background", true),
              run("process", "action", "start", "command", touch, "cwd", cwd),
              run("process", "action", "run", "command", touch, "cwd", cwd, "waitMs", 0));

      assertThat(results).allMatch(ToolResult::isError).allMatch(r -> r.text().contains(cwd));
    }
    assertThat(file("marker")).doesNotExist();
    assertNoEvents();
  }

  @Test
  void theNameOfADirectoryStaysText() throws IOException {
    String name = "-it's $(touch marker) `x`\n*";
    Files.createFile(Files.createDirectory(file(name)).resolve("inside"));

    assertThat(run("bash", "command", "ls", "cwd", name).text()).isEqualTo("inside\n");
    assertThat(file("marker")).doesNotExist();
  }

  @Test
  void aTildeIsTheHomeDirectory() throws IOException {
    Path inner = Files.createDirectories(file("home/inner"));
    variable("HOME", file("home").toString());

    assertThat(run("bash", "command", "pwd", "cwd", "~/inner").text()).isEqualTo(inner + "\n");
  }

  @Test
  void aNulIsRefusedRatherThanCuttingTheCommandShort() {
    ToolResult result = bash("touch marker\0 more");

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("NUL");
    assertThat(file("marker")).doesNotExist();
  }

  @OnBothFaces
  void variablesThatSteerBashReachTheCommandButNotItsLeader(String tool) throws IOException {
    Path startup = Files.writeString(file("startup"), "echo sourced in $PWD");
    variable("BASH_ENV", startup.toString());
    variable("POSIXLY_CORRECT", "1");
    variable("SHELLOPTS", "xtrace:errexit");
    variable("LC_ALL", "xx_XX.UTF-8");
    variable("BASH_FUNC_greet%%", "() { echo hello; }");
    variable("odd.name", "it's \"odd\"\n$x");

    ToolResult result =
        host.await(start(tool, "false; greet; printenv POSIXLY_CORRECT LC_ALL odd.name"));

    assertThat(result.text())
        .isEqualTo(
            "sourced in " + host.directory() + "\nhello\n1\nxx_XX.UTF-8\nit's \"odd\"\n$x\n");
  }

  @Test
  void pagersEditorsAndLoginPromptsAreOffWhateverIsInherited() {
    for (String name : List.of("PAGER", "GIT_PAGER", "EDITOR", "GIT_EDITOR", "GIT_ASKPASS")) {
      variable(name, "sleep 300;");
    }
    variable("GIT_TERMINAL_PROMPT", "1");
    variable("GIT_CONFIG_GLOBAL", "/dev/null");
    assumeInstalled("git");

    ToolResult diff = bash("git init -q .; seq 900 >n; git add n; git diff --cached");
    ToolResult commit = bash("git -c user.name=a -c user.email=a@example.invalid commit");
    ToolResult login = bash("echo url=https://example.invalid | git credential fill");

    assertThat(diff.text()).endsWith("+900\n");
    assertThat(commit.exitCode()).hasValue(1);
    assertThat(commit.text()).contains("-m");
    assertThat(login.text()).contains("terminal prompts disabled");
  }

  @Test
  void aBackgroundCommandKeepsItsEditor() {
    variable("EDITOR", "vi");

    awaitOutput(background("echo editor=$EDITOR"), "editor=vi");
  }

  @Test
  void aMissingBashIsAClearError() {
    assumeFalse(remote, "terminal.shell is for the host's machine");
    host.setting("terminal.shell", file("bash").toString());

    ToolResult result = bash("true");

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains(file("bash") + " was not found", "terminal.shell");
  }
}
