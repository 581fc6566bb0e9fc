package dev.simmer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.cli.setup.Application;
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

    simmer.startScript(
            """
            current/bin/simmer setup gemini --write -- --config=team.json --ttl 60 &&
            current/bin/simmer setup gemini --write -- --ttl 300
            """)
        .finish()
        .assertExit(0);

    assertThat(String.join(" ", recorded(Application.GEMINI)))
        .isEqualTo("%s/bin/simmer mcp --companion --app gemini --config %s/team.json --ttl 300".formatted(link, home));
  }

  @Test
  void aSetupWithWhichNoServerWouldStartIsRefused() throws Exception {
    Files.writeString(home.resolve("wrong.json"), "{\"sandbox\": {\"enabeld\": true}}");

    for (String file : List.of("missing.json", "wrong.json")) {
      assertThat(simmer.run("setup", "pi", "--write", "--", "--config", file).assertExit(2).err()).contains(file);
    }
    assertThat(recorded(Application.PI)).isEmpty();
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
    ProcessBuilder command = simmer.command(Simmer.LAUNCHER.toString(), "mcp", "--companion", "--app", "claude");

    try (McpServerProcess server = new McpServerProcess(command.directory(project.toFile()))) {
      assertThat(server.bash("rm x")).contains("forbidden by the rule `Bash(rm *)`");
      assertThat(server.bash("touch inside ../outside .claude/settings.local.json; cat .en*")).doesNotContain("hunter2");
    }
    assertThat(project.resolve("inside")).exists();
    assertThat(home.resolve("outside")).doesNotExist();
    assertThat(project.resolve(".claude")).isEmptyDirectory();
  }

  private List<String> recorded(Application application) throws IOException {
    return application.serverCommand(Map.of("HOME", home.toString()));
  }
}
