package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.cli.setup.Application;
import dev.simmer.cli.setup.Change;
import dev.simmer.cli.setup.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The command that a setup records, and the server that an application starts with it. */
class SetupIT extends EndToEnd {
  @Test
  void aSetupKeepsEarlierOptionsMakesPathsAbsoluteAndRecordsTheLink() throws Exception {
    Path link = Files.createSymbolicLink(home.resolve("current"), Simmer.INSTALLATION);
    Files.writeString(home.resolve("early.json"), "{}");
    setUp(
        Application.GEMINI,
        Simmer.LAUNCHER,
        "--config",
        home + "/early.json",
        "--ttl",
        "60",
        "--all-tools");

    Simmer.Run run =
        simmer
            .startScript("current/bin/simmer setup gemini --write -- --ttl 300 --directory=.")
            .finish();

    assertThat(run.assertExit(0).out())
        .contains("ok     gemini    its server starts, with 7 tools");
    assertThat(String.join(" ", recorded(Application.GEMINI)))
        .isEqualTo(
            "%s/bin/simmer mcp --companion --app gemini --config %s/early.json --ttl 300 --all-tools --directory %s/."
                .formatted(link, home, home));
  }

  @Test
  void keepingWarmNeedsPricesAndIsLeftOutForPi() throws Exception {
    String warm = " --write -- --model anthropic/claude-sonnet-4-5 --keep-warm";

    simmer
        .startScript(
            "! \"$LAUNCHER\" setup gemini -- --keep-warm 2>&1 && \"$LAUNCHER\" setup gemini%1$s && \"$LAUNCHER\" setup pi%1$s"
                .formatted(warm))
        .finish()
        .assertExit(0)
        .awaitOutput("needs the cache's prices");

    assertThat(recorded(Application.GEMINI)).contains("--keep-warm");
    assertThat(recorded(Application.PI)).contains("--model").doesNotContain("--keep-warm");
  }

  @Test
  void aSetupWithWhichNoServerWouldStartIsRefused() throws Exception {
    Files.writeString(home.resolve("wrong.json"), "{\"sandbox\": {\"enabeld\": true}}");

    for (String file : List.of("missing.json", "wrong.json")) {
      assertThat(simmer.run("setup", "pi", "--write", "--", "--config", file).assertExit(2).err())
          .contains(file);
    }
    assertThat(recorded(Application.PI)).isEmpty();
  }

  @Test
  void theDoctorNamesEachFailureAndItsRemedy() throws Exception {
    Path launcher = home.resolve("old/simmer");
    script(launcher, "echo it broke >&2");
    setUp(Application.GEMINI, launcher);
    setUp(Application.OPENCODE, launcher);
    setUp(Application.PI, home.resolve("gone/simmer"));
    Files.delete(home.resolve(".gemini/extensions/simmer/hooks/hooks.json"));
    Files.writeString(home.resolve("broken.jar"), "not a jar");
    Files.writeString(
        home.resolve("broken.db"), "not a store, though it is long enough to be taken for one");

    String report =
        simmer
            .with("SIMMER_TERMINAL_SHELL", "/bin/false")
            .run("doctor", "--plugins", "broken.jar", "--store", "broken.db")
            .assertExit(1)
            .out();

    assertThat(report)
        .containsSubsequence(
            "ok     java",
            "ok     settings",
            "FAILED plugins   broken",
            "simmer plugins remove",
            "FAILED bash",
            "terminal.shell",
            "FAILED store",
            "--store",
            "-      claude    not set up",
            "FAILED gemini    Its setup has been changed",
            "simmer setup gemini",
            "FAILED opencode  Its server does not start. it broke",
            "FAILED pi",
            "gone/simmer is gone");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void claudeCodesSandboxTurnsSimmersOn() throws Exception {
    require("bwrap");
    Path project = Files.createDirectory(home.resolve("project"));
    Files.writeString(project.resolve(".env"), "hunter2");
    Files.writeString(
        Files.createDirectory(home.resolve(".claude")).resolve("settings.json"),
        """
        {"sandbox": {"enabled": true}, "permissions": {"deny": ["Bash(rm *)", "Read(./.env)"]}}
        """);
    ProcessBuilder command =
        simmer.command(Simmer.LAUNCHER.toString(), "mcp", "--companion", "--app", "claude");

    try (McpServerProcess server = new McpServerProcess(command.directory(project.toFile()))) {
      assertThat(server.call("process", Map.of("action", "run", "command", "touch spare")))
          .isEmpty();
      assertThat(server.bash("rm x")).contains("forbidden by the rule `Bash(rm *)`");
      assertThat(server.bash("touch inside ../outside .claude/settings.local.json; cat .en*"))
          .doesNotContain("hunter2");
    }
    assertThat(project.resolve("inside")).exists();
    assertThat(project.resolve("spare"))
        .as("the work of a tool that is not offered")
        .doesNotExist();
    assertThat(home.resolve("outside")).doesNotExist();
    assertThat(project.resolve(".claude")).isEmptyDirectory();
  }

  private void setUp(Application app, Path launcher, String... options) throws Exception {
    Map<String, String> environment = Map.of("HOME", home.toString());
    for (Change change :
        new Request(app, launcher, List.of(options), true, false, environment).plan()) {
      change.apply();
    }
  }

  private List<String> recorded(Application application) throws IOException {
    return application.serverCommand(Map.of("HOME", home.toString()));
  }
}
