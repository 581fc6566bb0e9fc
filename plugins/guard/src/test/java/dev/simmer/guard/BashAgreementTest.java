package dev.simmer.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real bash is the judge of what a text runs. Its only command beyond the builtins is "probe". */
@Timeout(900)
class BashAgreementTest {
  private static final String PRELUDE =
      "probe() { : >>ran; }; cat() { :; }; FUNCNEST=3; PATH=nowhere\n";

  private final Rules deny = Rules.denying("probe *");
  private final Rules allow =
      Rules.allowing("echo *", "cat *", "true", "false", "break", "f", "wait");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "probe",
        "echo hi && probe x",
        "false || probe x",
        "echo;probe x",
        "echo &\nprobe x",
        "echo | probe x",
        "echo |& probe x",
        "echo a &&\n\n  probe x",
        "echo # it's a comment\nprobe x",
        "echo a#b; probe x",
        "echo # no continuation \\\nprobe x",
        "echo \\\\\nprobe x",
        "echo \\'; probe x; echo \\'",
        "echo $'\\''; probe x; echo $'\\''",
        "echo '\\'; probe x",
        "echo $(probe x)",
        "echo \"a $(echo \"$(probe x)\")\"",
        "echo \"'$(probe x)'\"",
        "echo `probe x`",
        "echo \"`echo \\`probe x\\``\"",
        "echo $\\\n(probe x)",
        "echo ${unset:-$(probe x)}",
        "echo \"${unset:-'$(probe x)'}\"",
        "echo ${unset:-{}; probe x; echo }",
        "echo $((1 + $(probe x)0))",
        "echo $((1 << 2))\nprobe x",
        "echo $[1 << 2]\nprobe x",
        "echo $((probe x) )",
        "cat <(probe x); wait $!",
        "echo >\"out$(probe x)\"",
        "cat <<<$(probe x)",
        "(probe x)",
        "((probe x) )",
        "{ probe x; } >out",
        "! probe x",
        "!(probe x)",
        "time -p probe x",
        "coproc probe x; wait",
        "coproc NAMED { probe x; }; wait",
        "coproc NAMED (probe x); wait",
        "coproc \"NAMED\" if probe x; then echo; fi >out; wait",
        "coproc NAMED while probe x; do break; done; wait",
        "if probe x; then echo; fi",
        "if false; then echo; elif false; then echo; else probe x; fi",
        "while true; do probe x; break; done",
        "until probe x; do break; done",
        "for i in a b; do probe x; done",
        "for i in $(probe x); do echo; done",
        "for ((i = 0; i < 1; i++)) { probe x; }",
        "case a in (b|c) echo;; a) probe x;; esac",
        "echo $(case a in a) probe x;; esac)",
        "f() { probe x; }; f",
        "function f { probe x; }; f",
        "function f ( probe x ); f",
        "[[ -n $(probe x) ]]",
        "[[ a < b && (a == a) ]] && probe x",
        "A=1 B='two words' probe x",
        "A+=1 probe x",
        "A=$(probe x)",
        "A=(1\n$(probe x))",
        "A=(B=(\nprobe x\n))",
        "A=(@(a)); echo '\nprobe x\n'",
        "A[1<<2]=1\nprobe x",
        "A['$(probe x)0']=1",
        ">out 2>&1 probe x",
        "{fd}>out probe x",
        "'probe' x",
        "p\"ro\"\\be x",
        "pro\\\nbe\tx",
        "$'\\x70\\162obe' x",
        "cat <<EOF\n$(probe x)\nEOF",
        "cat <<EOF\n'`probe x`'\nEOF",
        "cat <<'EOF'\nit's \\\nEOF\nprobe x",
        "cat <<EOF\nE\\\nOF\nprobe x",
        "cat <<-EOF\n\tit's\n\tEOF\nprobe x",
        "cat <<A <<'B'; probe x\na\nA\nb\nB",
        "cat <<EOF\n$(probe x)",
        "echo $(cat <<EOF\nEOF)\nprobe x\necho $(cat <<EOF\nEOF\n)",
        "probe x\necho 'unclosed",
        "builtin eval probe x",
        "eval 'echo; probe x'",
      })
  void whatBashRunsIsRefused(String script) throws Exception {
    assertThat(runsProbe(script)).as("bash runs it").isTrue();
    assertThat(deny.refusal(script)).as("deny").isPresent();
    assertThat(allow.refusal(script)).as("allow").isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# probe x",
        "echo probe x",
        "echo 'a && probe x' \"b; probe x\"",
        "echo '$(probe x)' \"\\$(probe x)\" \\`probe x\\`",
        "echo a\\; probe x",
        "echo a \\\n probe x",
        "echo a # ; probe x",
        "echo \"a\nprobe x\"",
        "echo ${#probe} $# $$ $((probe + (1 << 2))) ${a:-; probe x} ${a//\"'\"/b} {probe,x}",
        "A=probe B=(probe x) echo 2>&1 >probe <<<probe",
        "A='probe x'",
        "A=(\n 'probe x' # it's (one)\n $(echo a | cat) [5]=\"(b)\"\n)",
        "cat <<EOF\nprobe x\n\\$(probe x) it's \"\nEOF\necho",
        "cat <<'EOF' | cat\n$(probe x)\nEOF",
        "echo \"$(cat <<'EOF'\nDon't (ever) `probe x`\nEOF\n)\"",
        "for probe in probe x; do echo $probe; done",
        "for i; do echo; done",
        "case probe in\n probe) echo if then done;;\n *) ;&\n x) echo\nesac",
        "[[ probe == @(probe|x) || a =~ ^(probe|b)$ ]]; (( 1 <(2) ))",
        "while false; do echo; done <<<x &> out",
        "echo {} } ]] !x a=b",
      })
  void whatBashOnlyReadsIsLetThrough(String script) throws Exception {
    assertThat(runsProbe(script)).as("bash runs it").isFalse();
    assertThat(deny.refusal(script)).isEmpty();
    assertThat(allow.refusal(script)).isEmpty();
  }

  @Test
  void noRandomScriptThatTheAllowListPassesRunsAnythingElse() throws Exception {
    List<String> parts =
        List.of(
            " ",
            " ",
            "\n",
            "\n",
            ";",
            "&&",
            "|",
            "'",
            "'",
            "\"",
            "\"",
            "\\",
            "\\\n",
            "`",
            "#",
            "$",
            "$(",
            "$((",
            "(",
            ")",
            "))",
            "${a:-",
            "${a#",
            "}",
            "$'",
            "$[",
            "[",
            "]",
            "<(",
            "<<E",
            "<<'E'",
            "\nE\n",
            "a=",
            "a=(",
            "a[",
            "[[ ",
            " ]]",
            "echo ",
            "; echo ",
            "case a in a)",
            ";; esac",
            "; probe ",
            "\nprobe\n",
            "$(probe)",
            "`probe`");
    Random random = new Random(1);
    for (int left = Boolean.getBoolean("simmer.soak") ? 10_000 : 300; left > 0; ) {
      StringBuilder script = new StringBuilder(random.nextBoolean() ? "echo " : "");
      random.ints(3 + random.nextInt(9), 0, parts.size()).forEach(i -> script.append(parts.get(i)));
      if (script.indexOf("probe") >= 0 && allow.refusal(script.toString()).isEmpty()) {
        assertThat(runsProbe(script.toString())).as("bash runs probe in: %s", script).isFalse();
        left--;
      }
    }
  }

  private boolean runsProbe(String script) throws Exception {
    Path file = Files.writeString(directory.resolve("script"), PRELUDE + script);
    ProcessBuilder builder = new ProcessBuilder("bash", file.toString());
    builder.environment().clear();
    Process bash = builder.directory(directory.toFile()).redirectErrorStream(true).start();
    bash.getOutputStream().close();
    bash.getInputStream().readAllBytes();
    bash.waitFor();
    return Files.deleteIfExists(directory.resolve("ran"));
  }
}
