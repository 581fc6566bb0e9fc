package dev.simmer.mcpclient;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.testkit.TestHost;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an entry that was written for another client turns off, and what it keeps secret. */
@EnabledOnOs(OS.LINUX)
class EntriesTest {
  @RegisterExtension final Servers servers = new Servers();
  private final TestHost host = servers.host;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'excludeTools': ['drop']                          | ``                             | db_read
          'disabled_tools': 'db_dr*'                        | ``                             | db_read
          'includeTools': ['read(sql)']                     | ``                             | db_read
          'enabledTools': ['*'], 'disabledTools': ['drop']  | ``                             | db_read
          'tools': ['read']                                 | ``                             | db_read
          'tools': {'include': [], 'exclude': ['drop']}     | ``                             | db_read
          'tools': {'drop': {'enabled': false}}             | ``                             | db_read
          'enabled': true                                   | 'excludeTools': ['db__drop'],  | db_read
          'allowedTools': []                                | ``                             | ``
          'enabled': 'False'                                | ``                             | ``
          'isActive': false                                 | ``                             | ``
          'disabled': false                                 | 'mcp': {'excluded': ['db']},   | ``
          'disabled': false                                 | 'mcp': {'allowed': ['other']}, | ``
          'excludeTools': {'drop': 1}                       | ``                             | db_start
          """)
  void whatAnotherClientWouldLeaveOutIsOff(String inEntry, String inFile, String offered)
      throws Exception {
    ScriptedServer server = servers.unlisted(Link.CLASSIC_HTTP);
    server.tools =
        Stream.of("read", "drop").map("{'name':'%s','inputSchema':{}}"::formatted).toList();

    servers.write(
        "{%s 'mcpServers': {'db': {'url': '%s', %s}}}"
            .formatted(inFile, server.url(), inEntry)
            .replace('\'', '"'));

    assertThat(String.join(" ", servers.toolNames())).isEqualTo(offered);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://ada:hunter2-hunter2@db.invalid/app",
        "postgres://ada:hunter2@db.invalid/app",
        "--url=redis://:hunter2@hunter2@db.invalid",
        "https://hunter2-hunter2-hunter2@git.invalid/app",
        "jdbc:postgresql://db.invalid/app?user=ada&password=hunter2-hunter2&ssl=true",
        "Server=db.invalid;Pwd=hunter2-hunter2;",
        "--api-key=hunter2-hunter2",
        "--token|hunter2-hunter2",
        "--header|Authorization: Bearer hunter2-hunter2",
        "-e|GITHUB_PAT=hunter2-hunter2",
        "--config|{\"apiKey\":\"hunter2-hunter2\"}"
      })
  void aSecretInAnArgumentIsMaskedWhenTheServerPrintsIt(String arguments) throws Exception {
    Stream<String> script = Stream.of("-c", "echo \"Cannot use $*\" >&2; exit 1", "db");
    servers.add(
        "db",
        Map.of(
            "command",
            "bash",
            "args",
            Stream.concat(script, Stream.of(arguments.split("\\|"))).toList()));

    assertThat(host.run("db_start", Map.of()).text())
        .contains("Cannot use", "[masked]")
        .doesNotContain("hunter2");
  }

  @Test
  void aPasswordInAVariablesUrlIsMaskedInEveryToolsOutputAlsoOnceDecoded() throws Exception {
    servers.add(
        "db",
        Map.of(
            "command", "false",
            "args", List.of("--sort-key", "created_at", "mysql://root:root@db.invalid"),
            "env", Map.of("DATABASE_URL", "postgres://ada:p%40ss-word1@db.invalid/app")));
    host.plugin(
        registry ->
            registry.addTool(
                ToolSpec.builder("echo", "Echoes.", "{\"type\":\"object\"}").build(),
                (none, job) -> ToolResult.of("p%40ss-word1 p@ss-word1 created_at /root")));

    assertThat(host.run("echo", Map.of()).text()).isEqualTo("[masked] [masked] created_at /root");
  }

  @Test
  void anEntryThatCannotBeUsedIsNamedAndTheOthersWork() throws Exception {
    servers.add("ci", Link.CLASSIC_HTTP);
    servers.add("old", Map.of("type", "sse", "url", "http://old.invalid/sse"));
    servers.add("unset", Map.of("command", "${NOT_SET_ANYWHERE}"));

    assertThat(servers.toolNames()).containsExactly("ci_work", "old_start", "unset_start");
    assertThat(host.run("old_start", Map.of()).text()).contains("sse is not supported");
    assertThat(host.run("unset_start", Map.of()).text()).contains("NOT_SET_ANYWHERE is not set");
  }
}
