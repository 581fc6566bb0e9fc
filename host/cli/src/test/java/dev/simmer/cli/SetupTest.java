package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.simmer.cli.setup.Application;
import dev.simmer.cli.setup.Change;
import dev.simmer.cli.setup.Request;
import dev.simmer.cli.setup.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a setup changes. Scripts stand in for the applications' own commands, and log their input.
 */
class SetupTest extends EndToEnd {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CLAUDE =
      """
      echo "$*" >>"$LOG"
      if [[ $2 == remove ]]; then rm ~/.claude.json; else echo "{\\"mcpServers\\":{\\"simmer\\":$6}}" >~/.claude.json; fi
      """;
  private static final String CODEX =
      """
      hook() { echo "{\\"key\\":\\"$1.json:stop:0\\",\\"source\\":\\"$1\\",\\"currentHash\\":\\"$2\\",\\"command\\":\\"$3\\"}"; }
      ours="'/bin/simmer' await --app codex"
      hooks="$(hook user ours "$ours"),$(hook user foreign lint),$(hook project lookalike "$ours")"
      while read -r line; do
        echo "$line" >>"$LOG"
        echo '{"method":"unasked"}'
        echo "{\\"id\\":$((++id)),\\"result\\":{\\"data\\":[{\\"hooks\\":[$hooks]}]}}"
      done
      """;
  private static final String USERS_SETTINGS =
      """
      {"größe": 1.50, "permissions": {"allow": ["mcp__simmer"]},
       "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}}
      """;

  @TempDir Path tools;
  private Path launcher;

  @BeforeEach
  void installApplications() throws IOException {
    script(tools.resolve("claude"), CLAUDE);
    script(tools.resolve("codex"), CODEX);
    launcher = tools.resolve("it's $(here)/bin/simmer");
    script(launcher, "echo \"news for $*\" >&2; exit 2");
  }

  @ParameterizedTest
  @EnumSource
  void planningWritesNothingRepeatingChangesNothingAndRemovingUndoes(Application app)
      throws Exception {
    assertThat(request(app, true, false).plan()).isNotEmpty();
    assertThat(files()).isEmpty();

    apply(app, true, false);
    Map<Path, String> installed = files();
    assertThat(installed.values()).anyMatch(text -> text.contains("await"));
    assertThat(request(app, true, false).plan())
        .noneMatch(change -> change.description().matches("(?s)(In|Write) .*"));
    apply(app, true, false);
    assertThat(files()).isEqualTo(installed);

    apply(app, false, true);
    assertThat(files()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void claudeKeepsTheUsersSettingsAndTheirLink(String bom) throws Exception {
    Path real =
        Files.writeString(tools.resolve("dotfile"), bom + USERS_SETTINGS.replace("\n", "\r\n"));
    Path link = Files.createDirectory(home.resolve(".claude")).resolve("settings.json");
    Files.createSymbolicLink(link, real);

    apply(Application.CLAUDE, true, false);
    JsonNode settings = JSON.readTree(real.toFile());
    assertThat(settings.at("/permissions/allow"))
        .hasToString("[\"mcp__simmer\",\"mcp__simmer__*\"]");
    String hook = settings.at("/hooks/Stop/1/hooks/0/command").asText();
    assertThat(simmer.startScript(hook).finish().err()).isEqualTo("news for await --app claude\n");
    assertThat(log())
        .contains(
            "[\"mcp\",\"--companion\",\"--app\",\"claude\",\"--ttl\",\"300\"]",
            "\"alwaysLoad\":true");

    launcher = tools.resolve("upgraded/simmer");
    apply(Application.CLAUDE, false, false);
    assertThat(real)
        .content(UTF_8)
        .containsOnlyOnce("upgraded/simmer' await --app claude\"")
        .containsOnlyOnce("upgraded/simmer' await --app claude --at-start")
        .contains("1.50")
        .doesNotContain("$(here)", "__*");

    apply(Application.CLAUDE, false, true);
    assertThat(JSON.readTree(link.toFile())).isEqualTo(JSON.readTree(USERS_SETTINGS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\": 1, // mine\n}", "[]", "{\"hooks\": 3}", "{} {}"})
  void aFileThatCannotBeEditedSafelyStopsEverything(String content) throws Exception {
    Files.writeString(
        Files.createDirectory(home.resolve(".claude")).resolve("settings.json"), content);

    assertThatThrownBy(() -> apply(Application.CLAUDE, true, false))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("settings.json");
    assertThat(files().values()).containsExactly(content);
  }

  @Test
  void aFileOfTheSameNameThatIsTheUsersStays() throws Exception {
    script(home.resolve(".pi/agent/extensions/simmer.js"), "mine");

    assertThatThrownBy(() -> apply(Application.PI, false, true))
        .hasMessageContaining("was not written by simmer setup");
  }

  @Test
  void onlyTrustApprovesCodexsToolsAndThenOnlySimmersOwnHook() throws Exception {
    apply(Application.CODEX, false, false);
    assertThat(log())
        .contains("\"required\":true", "JAVA_HOME")
        .doesNotContain("\"approve\"", "trusted_hash");

    apply(Application.CODEX, true, false);
    assertThat(log())
        .contains("\"approve\"", "\"trusted_hash\":\"ours\"")
        .containsOnlyOnce("trusted_hash");
  }

  @Test
  void onlyTrustGivesGeminiAPolicy() throws Exception {
    Path policy = home.resolve(".gemini/policies/simmer.toml");
    apply(Application.GEMINI, true, false);
    assertThat(policy).content().contains("allow", "modes = [\"default\", \"autoEdit\", \"yolo\"]");

    apply(Application.GEMINI, false, false);
    assertThat(policy).doesNotExist();
  }

  @Test
  void pisExtensionHoldsOnlyARunWithoutAUser() throws Exception {
    String printed =
        playCompanion(
            Application.PI,
            ".pi/agent/extensions/simmer.js",
            """
            const on = {};
            companion.default({
              on: (event, handler) => (on[event] = handler),
              registerMcpServer: (name, server) => console.log(name, server.args[1], server.exposure),
              sendMessage: (message, how) => console.log(message.content.trim(), how.triggerTurn),
            });
            await on.agent_end({}, { hasUI: false });
            await on.agent_end({}, { hasUI: true });
            console.log("idle");
            """);

    assertThat(printed.lines())
        .containsExactly(
            "simmer --companion direct",
            "news for await true",
            "idle",
            "news for await --all true");
  }

  @Test
  void opencodesPluginWakesTheParentOfTheJobsSessionWithItsOwnAgent() throws Exception {
    script(launcher, "echo \"<tool-output job=\\\"bash_1\\\"> $*\" >&2; exit 2");
    String printed =
        playCompanion(
            Application.OPENCODE,
            ".config/opencode/plugins/simmer.js",
            """
            const alive = setTimeout(() => {}, 100_000);
            const session = {
              get: async ({ path }) => ({ data: { parentID: { child: "root" }[path.id] } }),
              promptAsync: async ({ path, body }) => {
                console.log(path.id, body.agent, body.parts[0].text.trim());
                clearTimeout(alive);
              },
            };
            const hooks = await companion.Simmer({ client: { session } });
            const config = { mcp: { other: {} } };
            await hooks.config(config);
            console.log(Object.keys(config.mcp).join(), config.permission["simmer_*"]);
            await hooks["chat.message"]({ sessionID: "root", agent: "plan" }, {});
            await hooks["tool.execute.after"]({ tool: "simmer_bash", sessionID: "child" }, ["as bash_1."]);
            await hooks["tool.execute.after"]({ tool: "simmer_bash", sessionID: "other" }, ["as bash_2."]);
            await hooks.event({ event: { type: "session.idle", properties: {} } });
            """);

    assertThat(printed.lines())
        .containsExactly("other,simmer ask", "root plan <tool-output job=\"bash_1\"> await --all");
  }

  @Test
  void opencodesPluginPromisesNoWakeToARunThatWillExit() throws Exception {
    String printed =
        playCompanion(
            Application.OPENCODE,
            ".config/opencode/plugins/simmer.js",
            """
            for (const word of ["--continue", "run"]) {
              process.argv.push(word);
              const config = {};
              await (await companion.Simmer({})).config(config);
              console.log(config.mcp.simmer.command.slice(1).join(" "));
            }
            """);

    assertThat(printed.lines())
        .containsExactly(
            "mcp --companion --app opencode --ttl 300", "mcp --app opencode --ttl 300");
  }

  @Test
  void pisExtensionPutsEachCommandToTheRulesForBash() throws Exception {
    String printed =
        playCompanion(
            Application.PI,
            ".pi/agent/extensions/simmer.js",
            """
            import { ExtensionRunner } from "@earendil-works/pi-coding-agent";
            const on = {}, runner = new ExtensionRunner();
            let active = ["bash"], source = "builtin";
            companion.default({
              on: (event, handler) => (on[event] = handler),
              registerMcpServer: () => {},
              getActiveTools: () => active,
              getAllTools: () => [{ name: "bash", sourceInfo: { source } }],
            });
            runner.handle = (event) =>
              event.toolName === "bash" ? { block: /rm/.test(event.input.command) } : on.tool_call(event, {});
            const blocks = async (tool, input) =>
              console.log(!!(await runner.emitToolCall({ toolName: "mcp__simmer__" + tool, input }))?.block);
            await blocks("bash", { command: "ls" });
            await blocks("process", { command: "rm x" });
            await blocks("bash_input", { input: "rm x" });
            source = "local";
            await blocks("bash", { command: "ls" });
            source = "builtin", active = [];
            await blocks("bash", { command: "ls" });
            await blocks("jobs", { action: "list" });
            """);

    assertThat(printed.lines()).containsExactly("false", "true", "true", "true", "true", "false");
  }

  @Test
  void opencodesPluginAsksWhereverOpencodeAsksAboutEveryCommand() throws Exception {
    String printed =
        playCompanion(
            Application.OPENCODE,
            ".config/opencode/plugins/simmer.js",
            """
            const config = {
              permission: { "*": "allow", bash: "ask" },
              agent: { review: { permission: { "*": "deny", bash: { "*": "ask" } } } },
            };
            await (await companion.Simmer({})).config(config);
            console.log(Object.entries(config.permission).slice(-3).join(" "));
            console.log(Object.keys(config.agent.review.permission).join());
            """);

    assertThat(printed.lines())
        .containsExactly("simmer_bash,ask simmer_bash_input,ask simmer_process,ask", "*,bash");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dangling link", "dangling folder", "hard link", "another user's"})
  void aFileIsWrittenThroughItsLinksAndKeepsItsOwner(String kind) throws Exception {
    Path settings = home.resolve(".claude/settings.json");
    Path real = tools.resolve("dotfiles/settings.json");
    if (kind.equals("dangling folder")) {
      Files.createSymbolicLink(settings.getParent(), real.getParent());
    } else {
      Files.createDirectories(settings.getParent());
      Files.createDirectories(real.getParent());
    }
    switch (kind) {
      case "dangling link" -> Files.createSymbolicLink(settings, real);
      case "hard link" -> Files.createLink(settings, Files.writeString(real, "{}"));
      case "another user's" -> {
        assumeTrue(
            Files.getAttribute(home, "unix:uid").equals(0), "only root can give a file away");
        real = Files.setAttribute(Files.writeString(settings, "{}"), "unix:uid", 65534);
      }
      default -> {}
    }

    apply(Application.CLAUDE, true, false);

    assertThat(real).content().contains("mcp__simmer__*");
    assertThat(Files.isSameFile(settings, real)).isTrue();
    assertThat(Files.getAttribute(real, "unix:uid").equals(65534))
        .isEqualTo(kind.equals("another user's"));
  }

  @ParameterizedTest
  @CsvSource({
    "/home/ada/.local/share/claude/versions/2.1.328 -p hi, CLAUDE",
    "/opt/vendor/bin/codex exec, CODEX",
    "/usr/bin/node --max-old-space-size=900 /usr/bin/gemini, GEMINI",
    "/Applications/Claude.app/Contents/MacOS/Claude,",
    "/home/claude/bin/bash run.sh /tmp/gemini,"
  })
  void anApplicationIsRecognisedByItsCommandLine(String line, Application app) {
    assertThat(Application.ofCommandLine(List.of(line.split(" "))))
        .isEqualTo(Optional.ofNullable(app));
  }

  private String playCompanion(Application app, String file, String play) throws Exception {
    require("node");
    apply(app, false, false);
    Files.copy(home.resolve(file), home.resolve("companion.mjs"));
    script(
        home.resolve("node_modules/@earendil-works/pi-coding-agent/index.js"),
        "exports.ExtensionRunner = class { async emitToolCall(event) { return this.handle(event); } };");
    Files.writeString(
        home.resolve("play.mjs"), "import * as companion from './companion.mjs';\n" + play);
    return simmer.startProgram("node", "play.mjs").finish().assertExit(0).out();
  }

  private void apply(Application app, boolean trust, boolean remove) throws Exception {
    for (Change change : request(app, trust, remove).plan()) {
      change.apply();
    }
  }

  private Request request(Application app, boolean trust, boolean remove) {
    Map<String, String> environment =
        Map.of(
            "HOME",
            home.toString(),
            "PATH",
            tools + ":" + System.getenv("PATH"),
            "LOG",
            tools + "/log");
    return new Request(app, launcher, List.of("--ttl", "300"), trust, remove, environment);
  }

  private String log() throws IOException {
    return Files.readString(tools.resolve("log"));
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> all = Files.walk(home)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file));
      }
    }
    return contents;
  }
}
