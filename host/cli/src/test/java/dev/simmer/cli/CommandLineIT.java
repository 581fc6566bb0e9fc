package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests options and messages with the installation's plugins. The cases run in this JVM, because
 * there are too many to start one for each.
 */
class CommandLineIT {
  @TempDir Path home;

  private record Output(int code, String out, String err) {}

  @BeforeAll
  static void findPlugins() {
    System.setProperty("simmer.home", Simmer.INSTALLATION.toString());
    System.setProperty("simmer.launcher", Simmer.LAUNCHER.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          walk                                       | Begin with a command: run, call
          mcp --directory ~/missing                  | missing is not a directory
          run                                        | COMMAND
          run TOUCH -l                               | in quotes
          run --colour TOUCH                         | --colour
          run --ttl soon TOUCH                       | --ttl
          run --ttl 0 TOUCH                          | --ttl
          run --timeout 5d TOUCH                     | not a positive number of seconds
          run --timeout -1 TOUCH                     | not a positive number of seconds
          run --timeout NaN TOUCH                    | not a positive number of seconds
          run --model claude TOUCH                   | PROVIDER/ID
          run --model a/b --retention 1h TOUCH       | none, short or long
          run --retention long TOUCH                 | need --model
          run --config ~/absent.json TOUCH           | absent.json
          run --config ~/typo.json TOUCH             | promptCache.ttl
          run --plugins ~/absent TOUCH               | absent
          run --store ~/s.db --model claude TOUCH    | PROVIDER/ID
          run --store ~/s.db --session= TOUCH        | --session
          run TOUCH jdbc:postgresql:d?password=swordfish | jdbc:…
          run TOUCH --store jdbc:mysql:d?password=swordfish | --store: The store must be
          jobs --store password=swordfish            | --store: The store must be
          call shell {}                              | The tools are: bash,
          call bash {"command":                      | not valid JSON
          call bash {}                               | command
          mcp --call-limit 0                         | --call-limit
          plugins --model claude                     | PROVIDER/ID
          """)
  void aMistakeGetsOneLineAndNothingRuns(String arguments, String cause) throws IOException {
    Path typo = Files.writeString(home.resolve("typo.json"), "{\"promptCache\": {\"ttl\": 60}}");

    Output output = simmer(arguments);

    assertThat(output.code).isEqualTo(2);
    assertThat(output.out).isEmpty();
    assertThat(output.err).hasLineCount(1).startsWith("simmer: ").contains(cause);
    assertThat(output.err).doesNotContain("Exception", "swordfish");
    assertThat(home.toFile().listFiles()).containsExactly(typo.toFile());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                                        | null | null | null
          --ttl 33                                                      | 33   | 3    | "setting"
          --ttl 30                                                      | 30   | null | "setting"
          --model anthropic/claude-opus-5                               | 300  | 270  | "resolver"
          --model Anthropic/claude-opus-5 --retention LONG              | 3600 | 3570 | "resolver"
          --model anthropic/claude-opus-5 --retention none              | null | null | null
          --model anthropic/claude-opus-5 --base-url https://example.com | 300 | 270  | "resolver"
          --model openrouter/anthropic/claude-opus-5 --retention long   | 3600 | 3570 | "resolver"
          --model openai/gpt-5.6 --ttl 60                               | 60   | 30   | "setting"
          --model google/gemini-2.5-pro                                 | null | null | null
          --model ours/llama                                            | null | null | null
          --model ours/llama --api openai-completions                   | 300  | 270  | "resolver"
          """)
  void ttlAsJson(String options, String ttl, String safeWait, String source) {
    Output output = simmer("ttl --json " + (options == null ? "" : options));

    assertThat(output.code).isZero();
    assertThat(output.out)
        .isEqualTo(
            "{\"ttlSeconds\":%s,\"safeWaitSeconds\":%s,\"source\":%s}\n", ttl, safeWait, source);
  }

  @ParameterizedTest
  @ValueSource(strings = {"~/s.db", "jdbc:sqlite:~/s.db"})
  void listingAnAbsentStoreCreatesNothing(String store) {
    Output output = simmer("jobs --store " + store);

    assertThat(output.code).isEqualTo(1);
    assertThat(output.err).hasLineCount(1).contains("does not exist");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void ttlSaysWhenARetentionWasAssumed() {
    assertThat(simmer("ttl --model anthropic/claude-opus-5").out).contains("270 s", "assumed");
    assertThat(simmer("ttl --model anthropic/claude-opus-5 --json").err).contains("assumed");
    assertThat(simmer("ttl --model anthropic/claude-opus-5 --retention long").out)
        .doesNotContain("assumed");
    assertThat(simmer("ttl --model openai/gpt-5.4").out).contains("give --retention long");
    assertThat(simmer("ttl --model openai/gpt-5.6").out).doesNotContain("--retention");
  }

  @Test
  void everyBundledPluginLoads() {
    assertThat(simmer("plugins").out.lines().skip(1))
        .allMatch(row -> row.contains(" loaded"))
        .map(row -> row.split(" ", 2)[0])
        .containsExactly(
            "audit",
            "bash-timeout",
            "guard",
            "mcp-client",
            "mcp-http",
            "sandbox",
            "task",
            "terminal",
            "waits");
  }

  @Test
  void aCallbackThatCouldNeverArriveIsRefusedAtTheStart() throws IOException {
    Files.writeString(
        home.resolve("my.json"), "{\"callbacks\": {\"url\": \"https://example.org/in\"}}");

    assertThat(simmer("run --config ~/my.json true").err).contains("callbacks.url", "--store");
    assertThat(simmer("run --config ~/my.json --store ~/jobs.db true").err).isEmpty();
  }

  @Test
  void configNamesTheSourceOfEachValue() throws IOException {
    Files.writeString(home.resolve("my.json"), "{\"wait\": {\"seconds\": 9}}");

    assertThat(simmer("config --config ~/my.json --ttl 45").out)
        .containsPattern("wait.seconds +9 +\\S*my.json\n")
        .containsPattern("promptCache.ttlSeconds +45 +--ttl\n")
        .containsPattern("terminal.timeoutAction +\"background\" +default\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "call", "mcp", "ttl", "plugins", "config", "jobs"})
  void theManualNamesEveryOptionThatTheHelpDoes(String command) throws IOException {
    Output help = simmer(command + " --help");

    assertThat(help.code).isZero();
    assertThat(Files.readString(Simmer.ROOT.resolve("docs/command-line.md")))
        .contains(
            Pattern.compile("--[a-z-]+")
                .matcher(help.out)
                .results()
                .map(MatchResult::group)
                .toList());
  }

  @Test
  void aTildeThatNoShellExpandedIsTheHomeDirectory() throws IOException {
    Files.writeString(home.resolve("team.json"), "{}");
    Files.createDirectory(home.resolve("plugins"));

    Output output =
        simmer("run --config=TILDE/team.json --plugins TILDE/plugins --store=TILDE/s.db true");

    assertThat(output.err).isEmpty();
    assertThat(output.code).isZero();
    assertThat(home.resolve("s.db")).isRegularFile();
    assertThat(simmer("jobs --store TILDE/s.db").code).isZero();
  }

  @Test
  void version() throws IOException {
    assertThat(simmer("--version").out)
        .isEqualTo("simmer " + Files.readString(Simmer.INSTALLATION.resolve("VERSION")));
  }

  /**
   * In the arguments, ~ is the test's directory, TILDE a real tilde, and TOUCH a command that
   * leaves a file there.
   */
  private Output simmer(String arguments) {
    String[] words =
        Arrays.stream(arguments.split(" +"))
            .map(word -> word.replace("TOUCH", "touch ~/ran").replace("~", home.toString()))
            .map(word -> word.replace("TILDE", "~"))
            .toArray(String[]::new);
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var environment = Map.of("HOME", home.toString(), "PATH", System.getenv("PATH"));
    var console =
        new Console(
            InputStream.nullInputStream(),
            out,
            new PrintStream(err, true, UTF_8),
            environment,
            false);
    int code = SimmerCommand.execute(console, words);
    return new Output(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void setupWritesNothingUnlessToldToAndChecksTheServersOptions() {
    Output mistaken = simmer("setup pi --write -- --tll 3");
    assertThat(mistaken.code).isEqualTo(2);
    assertThat(mistaken.err).hasLineCount(1).contains("--tll");
    assertThat(simmer("setup Pi --trust").out)
        .contains("simmer.js", "the application's rules", "Add --write");
    assertThat(home.resolve(".pi")).doesNotExist();
  }
}
