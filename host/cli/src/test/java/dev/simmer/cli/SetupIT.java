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
    Files.writeString(home.resolve("team.json"), "{}");

    simmer
        .startScript(
            """
            current/bin/simmer setup gemini --write -- --config=team.json --ttl 60 &&
            current/bin/simmer setup gemini --write -- --ttl 300
            """)
        .finish()
        .assertExit(0)
        .awaitOutput("ok     gemini    its server starts");

    assertThat(String.join(" ", recorded(Application.GEMINI)))
        .isEqualTo(
            "%s/bin/simmer mcp --companion --app gemini --config %s/team.json --ttl 300"
                .formatted(link, home));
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
    for (Application app : List.of(Application.GEMINI, Application.OPENCODE, Application.PI)) {
      Path recorded = app == Application.PI ? home.resolve("gone/simmer") : launcher;
      for (Change change :
          new Request(app, recorded, List.of(), true, false, Map.of("HOME", home.toString()))
              .plan()) {
        change.apply();
      }
    }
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
      assertThat(server.bash("rm x")).contains("forbidden by the rule `Bash(rm *)`");
      assertThat(server.bash("touch inside ../outside .claude/settings.local.json; cat .en*"))
          .doesNotContain("hunter2");
    }
    assertThat(project.resolve("inside")).exists();
    assertThat(home.resolve("outside")).doesNotExist();
    assertThat(project.resolve(".claude")).isEmptyDirectory();
  }

  private List<String> recorded(Application application) throws IOException {
    return application.serverCommand(Map.of("HOME", home.toString()));
  }
}
