package dev.simmer.fakeprovider.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A complete agent with a real shell, which is run as a program of its own.
 *
 * @param main its main class or source file
 * @param environment the variables that point its client at the fake provider
 */
record AgentProgram(String classPath, String main, Map<String, String> environment) {
  private static final String BUILD =
      """
      {"action": "run", "waitMs": 0,
       "command": "until [ -e over ]; do sleep 0.02; done; echo $((6 * 7)) tests passed"}
      """;

  /** Has the model start a job and end its turn, and checks that the job's ending wakes it. */
  void assertStaysAliveUntilItHasHeardOfItsJob(FakeProvider provider, Path directory)
      throws IOException, InterruptedException {
    Path output = directory.resolve("output");
    provider.script(Reply.toolCall("process", BUILD), Reply.text("Waiting."), Reply.text("Done."));
    Process agent = launch(directory, output);
    try {
      AgentFixture.waitUntil(
          () -> !agent.isAlive() || Files.readString(output).contains("Waiting."));
      Files.createFile(directory.resolve("over"));

      assertThat(agent.waitFor(2, TimeUnit.MINUTES)).as("exits by itself").isTrue();
      assertThat(Files.readAllLines(output)).containsSubsequence("Waiting.", "Done.");
      assertThat(agent.exitValue()).isZero();
    } finally {
      agent.destroyForcibly();
    }
    List<Exchange> requests = provider.exchanges();
    assertThat(requests).hasSize(3).noneMatch(Exchange::isMiss);
    assertThat(requests.get(2).cacheReadTokens()).isEqualTo(requests.get(1).inputTokens());
    assertThat(requests.get(2).messages()).anyMatch(block -> block.contains("42 tests passed"));
    assertThat(requests.stream().map(sent -> sent.tools() + sent.system()).distinct())
        .singleElement()
        .asString()
        .contains("bash_output");
  }

  private Process launch(Path directory, Path output) throws IOException {
    ProcessBuilder agent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath,
                main,
                "Run the tests.")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    agent.environment().keySet().retainAll(List.of("PATH"));
    agent.environment().putAll(environment);
    return agent.start();
  }
}
