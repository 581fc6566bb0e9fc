package dev.simmer.cli.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.McpEndpoint;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.TerminalPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each application's own settings decide what the real tools run. */
class ApplicationRulesTest {
  private static final String USER = ".claude/settings.json";
  private static final Map<String, Object> UNCONFINED =
      Map.of(CodexRules.SANDBOX_STATE, Map.of("permissionProfile", Map.of("type", "disabled")));

  @TempDir Path home;
  private final List<String> commandLine = new ArrayList<>(List.of("application"));
  private final List<String> questions = new CopyOnWriteArrayList<>();
  private Map<String, Object> meta = UNCONFINED;
  private Path project;
  private Host host;
  private Session session;

  @BeforeEach
  void createProject() throws IOException {
    Files.createDirectories(home.resolve("repository/.git"));
    project = Files.createDirectories(home.resolve("repository/app"));
  }

  @AfterEach
  void closeHost() {
    host.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        USER,
        "repository/.claude/settings.local.json",
        "repository/app/.claude/settings.json",
        "etc/claude-code/managed-settings.json",
        "etc/claude-code/managed-settings.d/10-team.json"
      })
  void aRuleOfClaudeCodeHoldsFromWhenItIsSaved(String file) throws Exception {
    start(ApplicationRules::ofClaude);
    assertThat(bash("touch marker")).isEqualTo("ran");

    write(file, "\uFEFF{'permissions': {'deny': ['Bash(touch *)'], 'ask': ['Bash(mkdir:*)']}}\r\n");

    assertThat(bash("touch marker")).isEqualTo("refused");
    assertThat(bash("mkdir -p folder")).isEqualTo("asked");
    assertThat(bash("echo touch")).isEqualTo("ran");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "'deny': ['Bash(touch *)']                   # true && env sh -c '/bin/touch m' # refused",
        "'deny': ['Bash']                            # > m                  # refused",
        "'deny': ['Bash(echo * | sh)']               # echo ls | sh         # refused",
        "'deny': ['Bash(echo * | sh)']               # echo ls | cat        # ran",
        "'ask': ['Bash(*)'], 'allow': ['Bash(ls)']   # ls                   # asked",
        "'ask': ['Bash(ls)'], 'deny': ['Bash(ls)']   # ls                   # refused",
        "'deny': ['Read(./.env)']                    # cat <../app/.env     # refused",
        "'deny': ['Read(.env*)']                     # cat deep/.env.local  # refused",
        "'deny': ['Read(~/.aws/**)']                 # cat $HOME/.aws/keys  # refused",
        "'deny': ['Read(./.env)', 'WebFetch']        # cat .environment     # ran",
        "'deny': ['Edit(./src/**)']                  # echo x > src/a       # asked",
        "'defaultMode': 'dontAsk', 'allow': ['Bash(/bin/ls *)'] # /bin/ls   # ran",
        "'defaultMode': 'dontAsk', 'allow': ['Bash(/bin/ls *)'] # pwd       # refused",
        "'deny': [oops                               # ls                   # asked",
      })
  void claudeCodesPermissions(String permissions, String command, String outcome) throws Exception {
    write(USER, "{'permissions': {" + permissions + "}}");
    start(ApplicationRules::ofClaude);

    assertThat(bash(command)).isEqualTo(outcome);
  }

  @Test
  void theRulesCoverEveryToolThatRunsOrTypesACommand() throws Exception {
    commandLine.addAll(List.of("--disallowedTools", "WebFetch,Bash(touch *)"));
    start(ApplicationRules::ofClaude);
    call("bash", Map.of("command", "sh", "run_in_background", true));
    call("process", Map.of("action", "start", "command", "sh"));

    assertThat(
            List.of(
                call("bash_input", Map.of("bash_id", "bash_1", "input", "touch marker")),
                call(
                    "process",
                    Map.of("action", "write", "id", "process_2", "data", "touch marker\n")),
                call("process", Map.of("action", "run", "command", "touch marker"))))
        .containsOnly("refused");
    assertThat(call("bash_input", Map.of("bash_id", "bash_1", "input", "exit"))).isEqualTo("ran");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {"Bash # asked", "Bash|mcp__simmer__.* # ran", "Edit # ran", "* # ran"})
  void aHookThatSeesOnlyTheOwnShellIsNotPreApproved(String matcher, String outcome)
      throws Exception {
    write(USER, "{'hooks': {'PreToolUse': [{'matcher': '" + matcher + "'}]}}");
    start(ApplicationRules::ofClaude);

    assertThat(bash("ls")).isEqualTo(outcome);
  }

  @Test
  void aSandboxThatIsTurnedOnLaterIsNotPreApproved() throws Exception {
    start(ApplicationRules::ofClaude);
    write(USER, "{'sandbox': {'enabled': true}}");

    assertThat(bash("ls")).isEqualTo("asked");
    assertThat(questions.get(0)).contains("until the application is restarted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "policies/a.toml # commandPrefix = ['pwd', 'ls']; decision = 'deny'     # refused",
        "policies/a.toml # commandPrefix = 'l'; decision = 'deny'               # ran",
        "policies/a.toml # commandRegex = 'l(s|n)'; decision = 'ask_user'       # refused",
        "policies/a.toml # decision = 'deny'; modes = ['plan']                  # ran",
        "policies/a.toml # decision = 'deny'; [[rule]]; commandPrefix = 'ls'; decision = 'allow'; priority = 9 # ran",
        "settings.json   # {'tools': {'exclude': ['run_shell_command']}}        # refused",
        "settings.json   # {'tools': {'core': ['run_shell_command(git)']}}      # refused",
        "settings.json   # {'tools': {'core': ['run_shell_command(ls)']}}       # ran",
      })
  void geminisPoliciesAndSettings(String file, String content, String outcome) throws Exception {
    String rule = "[[rule]]; toolName = 'run_shell_command'; ";
    write(
        ".gemini/" + file, file.endsWith("toml") ? (rule + content).replace("; ", "\n") : content);
    start(ApplicationRules::ofGemini);

    assertThat(bash("ls -a")).isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "bash * ask                                      # ls        # refused",
        "bash * ask, simmer_bash * ask                   # ls        # ran",
        "bash * ask, bash l? deny, simmer_bash * ask     # ls        # refused",
        "bash * deny, bash ls* allow                     # ls        # ran",
        "bash * deny, bash ls* allow                     # ls; pwd   # refused",
        "external_directory * ask                        # cat ../a  # ran",
        "external_directory * ask                        # cat ~/a   # refused",
      })
  void opencodesPermissions(String rules, String command, String outcome) throws Exception {
    String json =
        ("* * allow, " + rules)
            .replaceAll(
                "([\\w*]+) (\\S+) (allow|ask|deny)",
                "{'permission': '$1', 'pattern': '$2', 'action': '$3'}");
    start(ApplicationRules::ofOpencode);
    assertThat(bash(command)).as("before the plugin has passed them on").isEqualTo("refused");

    write("hook", "[{'project': '" + project.getParent() + "', 'rules': [" + json + "]}]");

    assertThat(bash(command)).isEqualTo(outcome);
  }

  @Test
  void codexsOwnProgramChecksItsRulesAndAppliesItsSandbox() throws Exception {
    Path codex =
        Files.writeString(
            home.resolve("codex"),
            """
            #!/usr/bin/env bash
            [[ $1 == sandbox ]] && CONFINED=$3 exec "${@:5}"
            [[ $5 == rm ]] && decision=forbidden || decision=prompt
            echo "{\\"matchedRules\\":[{\\"prefixRuleMatch\\":{\\"decision\\":\\"$decision\\"}}]}"
            """);
    assertThat(codex.toFile().setExecutable(true)).isTrue();
    commandLine.set(0, codex.toString());
    write("repository/.codex/rules/team.rules", "rm: forbidden, mv: prompt");
    start(around -> ApplicationRules.ofCodex(around, McpEndpoint.builder()));

    assertThat(bash("true; rm x")).isEqualTo("refused");
    assertThat(bash("mv x y")).isEqualTo("asked");
    meta = Map.of(CodexRules.SANDBOX_STATE, Map.of("sandboxCwd", "here"));
    assertThat(bash("echo $CONFINED > seen")).isEqualTo("ran");
    assertThat(project.resolve("seen")).hasContent("{\"sandboxCwd\":\"here\"}");
    meta = Map.of();
    assertThat(bash("true")).isEqualTo("asked");
  }

  private void start(Function<Surroundings, ApplicationRules> application) {
    ApplicationRules rules =
        application.apply(
            new Surroundings(Map.of("HOME", home.toString()), project, commandLine, home));
    host = Host.builder().plugin(new TerminalPlugin()).plugin(rules).build();
    session =
        host.newSession()
            .directory(project)
            .onApproval(
                approval -> {
                  questions.add(approval.text());
                  approval.refuse("ada", "");
                })
            .open();
  }

  private String bash(String command) throws Exception {
    return call("bash", Map.of("command", command));
  }

  private String call(String tool, Map<String, ?> arguments) throws Exception {
    questions.clear();
    ToolResult result =
        session
            .newCall(tool)
            .arguments(arguments)
            .attribute(McpEndpoint.REQUEST_META, meta)
            .attribute(McpEndpoint.HOOK_INPUT, home.resolve("hook"))
            .start()
            .await();
    if (!questions.isEmpty()) {
      return "asked";
    } else if (result.text().startsWith("Refused under the settings of")) {
      return "refused";
    }
    return result.isError() ? result.text() : "ran";
  }

  /** Writes a file, with double quotes in place of single ones. */
  private void write(String file, String content) throws IOException {
    Files.createDirectories(home.resolve(file).getParent());
    Files.writeString(home.resolve(file), content.replace('\'', '"'));
  }
}
