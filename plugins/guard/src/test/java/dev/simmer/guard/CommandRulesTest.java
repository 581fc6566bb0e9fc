package dev.simmer.guard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandRulesTest {
  private static final int LONG_SCRIPT = Boolean.getBoolean("simmer.soak") ? 1 << 20 : 1 << 17;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git   push",
        "/usr/bin/git push origin",
        "g\0it push",
        "sudo -u deploy git push",
        "env -i A=1 nohup nice -n 5 timeout 1.5m git push",
        "echo main | xargs -n1 git push origin",
        "bash -lc 'cd x && git push'",
        "sudo sh -e -c \"eval 'git push'\"",
        "trap 'cd x; git push' EXIT",
        "trap -- \"git push\" INT TERM",
        "eval -- git push",
        "T=5; timeout \"$T\" git push",
        "timeout -k $K --signal KILL $((60/2)) git push",
        "timeout `cat limit`s git push",
        "timeout infinity git push",
        "env $VARIABLES git push",
        "sudo -Eu \"$USER\" git push",
        "xargs -0 -I {} git push {}",
        "xargs --unknown value git push",
        "xargs -i git push {}",
        "bash <<'EOF'\ngit push\nEOF",
        "bash <<EOF\necho \\$(git push)\nEOF",
        "sh <<-A\n\tsh <<B\n\tgit push\n\tB\n\tA",
        "<<<'cd x; git push' /bin/bash -euo pipefail",
        "sudo -u deploy bash -s -- one <<EOF\ngit push\nEOF",
        "sudo -i <<<'git push'",
        ". /dev/stdin <<<'git push'",
        "(cd x && bash) <<<'git push'",
        "cat <<EOF | sudo bash\ngit push\nEOF",
        "cat <<EOF |\ngit push\nEOF\nbash -",
        "echo git push | sh",
        "bash $FLAGS -c 'git push'",
        "bash -c -o pipefail 'git push'",
        "bash <<<'git push' 3<<<other",
        "printf 'cd x\\ngit push\\n' | sh",
        "if true; then A=1 git push; fi fi",
      })
  void aDenyRuleSeesThroughPathsAndWrappers(String command) {
    assertThat(Rules.denying("git push *").refusal(command).orElseThrow())
        .contains("the rule `git push *`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git pushy",
        "legit push",
        "git log --grep 'git push'",
        "sudo echo git push",
        "command -v git push",
        "trap 'echo git push' EXIT",
        "trap",
        "xargs -0 grep git push",
        "xargs -r0n1 -I{} grep git push",
        "xargs --null --max-args 1 grep git push",
        "nohup \"$JAVA\" -jar tool.jar git push",
        "sudo -E grep git push",
        "sudo -u git push",
        "env -i grep git push",
        "timeout --foreground \"$T\" grep git push",
        "timeout 5 $BIN/grep git push",
        "cat <<EOF >notes\ngit push\nEOF\nbash other.sh",
        "bash script.sh <<EOF\ngit push\nEOF",
        "bash -c cat <<<'git push'",
        "bash <<EOF\necho git push\nEOF",
        "echo git push | sudo tee notes",
        "echo 'unclosed"
      })
  void aDenyRuleLeavesTheRestAlone(String command) {
    assertThat(Rules.denying("git push *").refusal(command)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          git push *            | git -C app push                               | true
          git push *            | sudo /bin/git -c a=b --git-dir x -P push -u o | true
          git push              | git --work-tree=. push                        | true
          git push --force*     | git -C app push --force                       | true
          terraform apply *     | terraform -chdir=x apply                      | true
          kubectl delete *      | kubectl -n prod --context=eu delete pod web   | true
          docker compose down * | docker -H ssh://h compose -f a.yml down       | true
          cargo publish *       | cargo +nightly publish                        | true
          tool deploy *         | tool --unknown value -v deploy                | true
          git push *            | git stash push                                | false
          git push *            | git --no-pager stash push                     | false
          git push *            | git log --grep push                           | false
          git push *            | git -C push status                            | false
          npm publish *         | npm --silent run publish                      | false
          terraform apply *     | terraform -chdir=apply plan                   | false
          git * --force*        | git push "--force"                            | true
          git * --force*        | git push -o "a --force" --force               | true
          git * --force*        | sh -c "git push --force"                      | true
          git * --force*        | git commit -m "explain --force"               | false
          git * --force         | git commit -m explain\\ --force               | false
          git * push *          | git commit -m "do not push this"              | false
          psql *DROP TABLE*     | psql -c "BEGIN; DROP TABLE t"                 | true
          psql * DROP TABLE *   | psql -c "DROP TABLE t"                        | true
          touch *               | coproc NAMED { touch m; }                     | true
          """)
  void aDenyRuleTellsOptionsSubcommandsAndQuotedTextApart(
      String rule, String command, boolean refused) {
    assertThat(Rules.denying(rule).refusal(command).isPresent()).isEqualTo(refused);
  }

  @ParameterizedTest
  @ValueSource(strings = {"git -c core.pager=sh log", "git commit -m 'a --dry-run'"})
  void anAllowListPassesOverNoOptionAndTakesNoTextForOne(String command) {
    assertThat(Rules.allowing("git log *", "git * --dry-run").refusal(command)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lsblk", "./ls", "sudo ls", "$LS", "'ls -l'", "git status -s", "LS"})
  void anAllowListTakesNothingOnTrust(String command) {
    assertThat(Rules.allowing("ls *", "git status").refusal(command).orElseThrow())
        .contains("is not an allowed command", "[ls *, git status]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ls 'a",
        "ls \"a",
        "ls $(ls",
        "ls `ls",
        "ls ${a",
        "(ls",
        "ls)",
        "ls &&",
        "ls >",
        "if ls; then ls",
        "{ ls }",
        "ls ${ ls; }"
      })
  void underAnAllowListWhatCannotBeParsedIsRefused(String command) {
    assertThat(Rules.allowing("ls *").refusal(command).orElseThrow())
        .contains("cannot be checked", "(line 1)");
  }

  @Test
  void aStarStandsForAnyTextAndNothingElseIsSpecial() {
    assertThat(new Glob("a*b*ba").matches("a\nbba")).isTrue();
    assertThat(new Glob("a*b*ba").matches("aba")).isFalse();
    assertThat(new Glob("a.?[b]").matches("a.?[b]")).isTrue();
    assertThat(new Glob("a.?").matches("ab")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"( ", "{ ", "echo $(", "echo \"${a:-", "f() { ", "coproc ", "eval ", "sudo "})
  @Timeout(120)
  void nestingPastTheLimitIsRefused(String opener) {
    assertThat(Rules.denying("rm *").refusal(opener.repeat(100_000) + "ls").orElseThrow())
        .contains("nested too deeply");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ls;", "ls | ", "a=1 ", "'a'", "\\\n", "1", "ls $((1))\n", "cat <<E\nE\n", "! "})
  @Timeout(120)
  void aLongScriptIsCheckedToItsEnd(String part) {
    String script = part.repeat(LONG_SCRIPT / part.length()) + " ls\nrm x";

    assertThat(Script.parse(script).problem()).isNull();
    assertThat(Rules.denying("*a*a*a*b", "rm *").refusal(script).orElseThrow()).contains("`rm x`");
  }
}
