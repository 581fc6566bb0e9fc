package dev.simmer.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.Call;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A command behaves as in its user's own shell, less the waits that nobody can answer. */
@OnBothLaunchers
class OrdinaryCommandsTest extends TerminalFixture {
  OrdinaryCommandsTest(String launcher) {
    super(launcher);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "cd . && A=1 %s 2>&1 | cat",
        "env A=1 %s",
        "nice %s",
        "/usr/bin/%s",
        "echo $(%s)",
        "(%s; true)",
        "bash -c \"%s\"",
        "true & wait; %s",
        "%s; stty sane"
      })
  void aProgramUnderTimeoutMayUseTheTerminal(String form) {
    assumeInstalled("timeout");

    assertThat(bash(form.formatted("timeout 3 sh -c 'stty sane; echo built'")).text())
        .isEqualTo("built\n");
  }

  @Test
  void aProgramUnderTimeoutCanBeAnsweredAndSuspendedInVain() {
    assumeInstalled("timeout");
    String id = background("timeout 60 sh -c 'printf \"Name? \"; read x; echo got $x'");
    awaitPrompt(id);

    run("process", "action", "write", "id", id, "data", "\032");
    awaitOutput(id, "^Z");
    type(id, "it");

    awaitOutput(id, "got it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "timeout 0.2 sh -c 'sleep 300 & wait'; echo $?                           # 124",
        "timeout 300 sleep 300 & sleep 0.2; kill $!; wait $! 2>/dev/null; echo $? # 143",
        "timeout() { echo mine; }; true & wait; timeout 1 true                   # mine",
        "t=$(command -v timeout); $t 9 echo found; timeout 9 true                # found"
      })
  void timeoutIsOtherwiseUnchanged(String command, String output) {
    assumeInstalled("timeout");

    assertThat(bash(command).text()).isEqualTo(output + "\n");
  }

  @Test
  void aProgramThatTheTerminalStopsInAScriptIsExplainedAtOnce() {
    assumeFalse(portable, "only Linux shows why a process is stopped");
    assumeInstalled("timeout");

    ToolResult result = bash("echo 'timeout 300 stty sane; true' >script; sh script");

    assertThat(result.text()).contains("has stopped a program", "--foreground");
    assertThat(result.details()).containsEntry("status", "running");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select.select([0], [], [], 1.2)",
        "threading.Thread(target=os.read, args=(0, 1), daemon=True).start(); time.sleep(1.2)"
      })
  void aTestRunnerThatTakesKeysWhileItWorksIsNoPrompt(String work) {
    assumeInstalled("python3");
    String runner =
        "import os, select, threading, time, tty; tty.setcbreak(0); print('running ..', end='', flush=True); %s; print(' ok')";

    assertThat(bash("python3 -c \"" + runner.formatted(work) + "\"").text())
        .isEqualTo("running .. ok\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "press \\e[1mh\\e[22m to show help, press \\e[1mq\\e[22m to quit",
        "Press Enter to trigger a test run."
      })
  void aTestRunnerInWatchModeIsAPromptOnceItsRunIsOver(String hint) {
    ToolResult result = bash("printf '1 failed\\n" + hint + "\\n'; sleep 300 & read -n1");

    assertThat(result.details()).containsEntry("waiting_for_input", true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"package name: (demo) ", "description: "})
  void aFieldToFillInIsAPromptWhileATimerRuns(String field) {
    ToolResult result = bash("sleep 300 & read -n1 -p '" + field + "'");

    assertThat(result.details()).containsEntry("waiting_for_input", true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"press q to quit\\nRERUN", "Press Ctrl+C to stop"})
  void aHintThatIsPastOrAsksForNoInputIsNoPrompt(String text) {
    String command = "printf '" + text + "\\n'; sleep 2 & read -n1 -t2; wait";

    assertThat(bash(command).exitCode()).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "printf 'Pick one\\n'; read -n1",
        "sleep 300 & read -n1 -p '? Pick one (arrows)'",
        "sleep 300 & printf '\\033[?1049hmenu\\n'; read -n1"
      })
  void aProgramThatOnlyWaitsForAKeyIsAPrompt(String command) {
    assumeFalse(portable, "only Linux shows what a process waits for");

    assertThat(bash(command).details()).containsEntry("waiting_for_input", true);
  }

  @Test
  void aRunWithoutDataReadsDevNull() {
    String check = "[[ /dev/stdin -ef /dev/null ]] && echo null || cat";

    assertThat(process(check).text()).isEqualTo("null\n");
    assertThat(run("process", "action", "run", "command", check, "data", "").text())
        .isEqualTo("null\n");
    assertThat(run("process", "action", "run", "command", check, "data", "x").text())
        .isEqualTo("x");
  }

  @OnBothFaces
  void theFirstResultSaysThatLeftoversEndWithTheSession(String tool) {
    assertThat(host.await(start(tool, "sleep 300 >log &")).text())
        .contains("ends with this session");
  }

  @OnBothFaces
  void waitLastsUntilWhatWasLeftRunningHasEnded(String tool) throws IOException {
    host.await(start(tool, "(" + GATE + "; sleep 0.3; echo ok) >log &"));
    Call wait = call("jobs", "action", "wait");

    openGate();
    // The host looks for leftovers once a second.
    eventually()
        .until(
            () -> {
              host.advance(Duration.ofMillis(100));
              return wait.result().isDone();
            });

    assertThat(file("log")).hasContent("ok");
    assertThat(host.await(wait).text()).contains(tool + "_1").doesNotContain("wait is over");
  }

  @Test
  void waitAtAPromptReturnsAndSaysHowToAnswer() {
    background("read -p 'Name? '");

    assertThat(run("jobs", "action", "wait").text()).contains("waiting for input", "bash_input");
  }

  @Test
  void anEndingsMessageGivesWhatIsNewAndItsPayloadAll() throws IOException {
    String id =
        background(
            GATE
                + "; printf 'fir%s\\n' st; until [ -e end ]; do sleep 0.02; done; printf 'la%s\\n' st");
    openGate();
    awaitOutput(id, "first\r\n");
    run("bash_output", "bash_id", id);

    Files.createFile(file("end"));

    Event ending = host.awaitEvent();
    assertThat(ending.text()).contains("last").doesNotContain("first");
    assertThat(ending.payload()).containsEntry("stdout", "first\nlast\n");
  }

  @Test
  void theListGivesEachJobsAge() {
    background("sleep 300");
    host.advance(Duration.ofSeconds(42));

    assertThat(run("jobs", "action", "list").text()).contains("bash_1", "42 s ago");
  }

  @OnBothFaces
  void withNoLocaleACommandGetsUtf8(String tool) {
    variable("LC_ALL", "");
    variable("LC_CTYPE", "");
    variable("LANG", "");

    assertThat(host.await(start(tool, "x=größe; touch $x; ls; rm $x; echo ${#x}")).text())
        .isEqualTo("größe\n5\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LC_ALL", "LC_CTYPE", "LANG"})
  void aLocaleThatTheUserSetStays(String variable) {
    variable("LC_ALL", "");
    variable("LC_CTYPE", "");
    variable("LANG", "");
    variable(variable, "C");

    assertThat(bash("x=größe; echo ${#x} $LC_ALL$LC_CTYPE$LANG").text()).isEqualTo("7 C\n");
  }

  @Test
  void gitGoesOnWithAMessageThatItHasButFailsWhereAnEditIsThePoint() {
    useGit();
    bash(
        """
        git init -qb main .; echo 1 >f; git add f; git commit -qm one
        git checkout -qb side; echo 2 >f; git commit -qam two
        git checkout -q main; echo 3 >f; git commit -qam three
        git checkout -q side; git rebase main; echo 4 >f; git add f
        """);

    assertThat(bash("git rebase --continue").exitCode()).hasValue(0);
    assertThat(bash("git revert HEAD").exitCode()).hasValue(0);
    assertThat(bash("git log --format=%s").text()).isEqualTo("Revert \"two\"\ntwo\nthree\none\n");
    assertThat(bash("git rebase -i HEAD~2").exitCode()).hasValue(1);
    assertThat(bash("echo 5 >f; git add -e").exitCode().orElseThrow()).isNotZero();
  }

  @Test
  void aBackgroundCommandHasNoPagerUnlessItNamesOne() {
    useGit();
    variable("PAGER", "sleep 300;");
    bash("git init -q .; seq 900 >n; git add n");

    awaitOutput(background("git diff --cached; GIT_PAGER='wc -l' git diff --cached"), "\n906");
  }

  private void useGit() {
    assumeInstalled("git");
    variable("GIT_CONFIG_GLOBAL", "/dev/null");
    for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
      variable(role + "NAME", "a");
      variable(role + "EMAIL", "a@example.invalid");
    }
  }

  @Test
  void linesArePastedOnlyIntoAProgramThatAsks() {
    String read = "stty -echo; echo 'Text?'; head -n 2 | cat -v";
    String asks = background("printf '\\033[?2004h'; " + read);
    String plain = background("printf '\\033[?2004h\\033[?2004l'; " + read);

    for (String id : List.of(asks, plain)) {
      awaitOutput(id, "Text?");
      type(id, "a\tb\nc");
    }

    awaitOutput(asks, "^[[200~a\tb\r\nc^[[201~");
    awaitOutput(plain, "Text?\r\na\tb\r\nc\r\n");
  }

  @Test
  void aTabInSeveralLinesReachesAnInteractiveBash() throws IOException {
    String id = background("bash --norc -i");
    awaitPrompt(id);
    assumeTrue(printed(id).contains("\033[?2004h"), "the bash on the PATH asks for no pastes");

    type(id, "cat >Makefile <<EOF\nall:\n\ttrue\nEOF");

    eventually().untilAsserted(() -> assertThat(file("Makefile")).hasContent("all:\n\ttrue"));
  }

  @Test
  void aCommandThatIsAlreadyInTheBackgroundNamesTheFirstJob() throws IOException {
    Files.createDirectory(file("other"));
    background("sleep 300");
    bash("sleep 301 &");
    Call waiting = start("bash", "echo up; sleep 302");
    awaitOutput("bash_3", "up");

    assertThat(inBackground("sleep 300", ".").text()).contains("same command as bash_1");
    assertThat(bash("sleep 301 &").text()).contains("same command as bash_2");
    assertThat(inBackground("sleep 300", "other").text()).doesNotContain("same command");
    assertThat(inBackground("echo up; sleep 302", "").text()).doesNotContain("same command");
    host.advance(BUDGET);
    host.await(waiting);
    assertThat(inBackground("echo up; sleep 302", "").text()).contains("same command as bash_3");
    run("kill_bash", "all", true);
    assertThat(inBackground("sleep 300", "").text()).doesNotContain("same command");
  }

  private ToolResult inBackground(String command, String cwd) {
    return run("bash", "command", command, "cwd", cwd, "run_in_background", true);
  }

  @OnBothFaces
  void theScriptsDirectoryIsTheWorkingDirectory(String tool) {
    String script =
        "cd \"$(dirname \"$0\")\"; cd \"$(dirname \"${BASH_SOURCE[0]}\")\"; pwd; echo 'echo $BASH_SOURCE' >lib; . ./lib; printenv BASH_SOURCE || true";

    assertThat(host.await(start(tool, script)).text()).isEqualTo(host.directory() + "\n./lib\n");
  }

  @OnBothFaces
  void theLeaderMakesNoRemarkAboutADeath(String tool) {
    assertThat(host.await(start(tool, "kill $$")).text())
        .startsWith("It was probably ended by SIGTERM");
  }
}
