package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.config.ConfigurationException;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ServerFileTest {
  private static final String CLEAN =
      "{'mcpServers': {\n'db': {'command': 'größe', 'args': ['--port', '5.10']}\n}}";

  private final Credentials credentials = new Credentials();
  private final Variables variables =
      new Variables(
          Map.of("HOME", "/home/a", "DB_TOKEN", "s3cr3t$1\\value", "EMPTY", ""), credentials);

  @TempDir Path directory;

  static Stream<byte[]> sameFile() {
    Stream<String> texts =
        Stream.of(
            CLEAN,
            "\uFEFF" + CLEAN.replace("\n", "\r\n"),
            "// Ours\n" + CLEAN.replace("]}", "],}, # more to come"),
            CLEAN.replace("mcpServers", "MCP_Servers").replace("command", "Command"),
            CLEAN.replace("'5.10'", "5.10"),
            CLEAN.replace("'args'", "'type': 'stdio', 'timeout': 5, 'env': null, 'args'"),
            CLEAN.replace("'db'", "'old': {'disabled': 'True', 'url': '${UNSET}'}, 'db'"));
    return Stream.concat(
        texts.map(text -> json(text).getBytes(UTF_8)), Stream.of(json(CLEAN).getBytes(UTF_16)));
  }

  @ParameterizedTest
  @MethodSource("sameFile")
  void readsAFileAsPeopleSaveIt(byte[] bytes) throws IOException {
    assertThat(read(bytes))
        .extracting(ServerEntry::address)
        .containsExactly(
            new ServerEntry.Stdio(
                List.of("größe", "--port", "5.10"),
                Path.of("").toAbsolutePath(),
                Map.of("HOME", "/home/a")));
  }

  @Test
  void fillsInVariablesAndNotesOnlySecrets() throws IOException {
    String file =
        "{'mcpServers': {'db': {'command': '~/db', 'args': ['${DB_TOKEN}', '${env:HOME}',"
            + " '${EMPTY:-x}${UNSET:-}', '$HOME'], 'env': {'API_KEY': 'typed-in-here',"
            + " 'USE_TOKEN': true, 'REGION': 'eu-central-1'}}}}";

    ServerEntry.Stdio entry = (ServerEntry.Stdio) read(json(file).getBytes(UTF_8)).get(0).address();

    assertThat(entry.command())
        .containsExactly("/home/a/db", "s3cr3t$1\\value", "/home/a", "x", "$HOME");
    assertThat(credentials.toMaskEverywhere()).containsOnly("s3cr3t$1\\value", "typed-in-here");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a': {}                                                  | it needs either
          'a': {'command': 'x', 'url': 'http://h'}                 | either a command or a url
          'a': {'command': 'x', 'args': 'hunter2 -v'}              | args must be a list
          'a': {'command': ['x']}                                  | command must be a text
          'a': {'command': 'x', 'Command': 'y'}                    | command is given twice
          'a': {'command': 'x', 'env': ['A=hunter2']}              | env must be an object
          'a': {'command': '${UNSET}'}                             | UNSET is not set
          'a': {'command': 'x', 'disabled': 'maybe'}               | true or false
          'a': {'url': 'example.org/?key=hunter2'}                 | http:// or https://
          'a': {'url': 'http://h', 'type': 'sse'}                  | sse is not supported
          'a': {'url': 'http://h', 'headers': {'K': 'hunter2\\n'}} | the header K
          """)
  void namesAMistakeInAnEntryWithoutQuotingAValue(String servers, String message)
      throws IOException {
    ServerEntry entry = read(json("{'mcpServers': {" + servers + "}}").getBytes(UTF_8)).get(0);

    assertThat(((ServerEntry.Unusable) entry.address()).mistake())
        .contains("mcp.json", message)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a': {'command': 'x'}, 'a': {'command': 'y'} | a key is given twice
          'a': {'command': 'x', 'env': {'A': hunter2}} | line 1: not valid JSON
          """)
  void namesAMistakeInTheFileWithoutQuotingAValue(String servers, String message) {
    assertThatThrownBy(() -> read(json("{'mcpServers': {" + servers + "}}").getBytes(UTF_8)))
        .hasMessageContainingAll("mcp.json", message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anEmptyFileIsToldTheForm() {
    assertThatThrownBy(() -> read(new byte[0])).hasMessageContaining("mcpServers");
  }

  @Test
  void aMissingFileStopsTheHost() {
    try (TestHost host = TestHost.of(new McpClientPlugin())) {
      host.setting("mcpClient.config", directory.resolve("gone.json").toString());

      assertThatThrownBy(host::session)
          .isInstanceOf(ConfigurationException.class)
          .hasMessageContainingAll("mcpClient.config", "gone.json");
    }
  }

  private List<ServerEntry> read(byte[] bytes) throws IOException {
    return new ServerFile(variables, credentials)
        .read(Files.write(directory.resolve("mcp.json"), bytes));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
