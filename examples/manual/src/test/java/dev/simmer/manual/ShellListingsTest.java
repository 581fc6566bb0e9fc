package dev.simmer.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.cli.Arguments;
import dev.simmer.guard.ShellCommand;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.testkit.TestHost;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the shell listings without running them, since many would change the user's machine. */
class ShellListingsTest {
  record Script(String text) {}

  static Stream<Listing> listings() {
    return Page.listingsIn("sh");
  }

  @ParameterizedTest
  @MethodSource("listings")
  void bashAndTheCommandLineAcceptIt(Listing listing) throws Exception {
    Process bash = new ProcessBuilder("bash", "-n", "-c", listing.text()).start();
    String complaint = new String(bash.getErrorStream().readAllBytes(), UTF_8);

    assertThat(bash.waitFor()).as("%s: %s", listing, complaint).isZero();
    assertThatCode(() -> parseSimmerCommands(listing.text()))
        .as(listing.toString())
        .doesNotThrowAnyException();
  }

  @Test
  void anUnknownOptionIsFound() {
    assertThatThrownBy(() -> parseSimmerCommands("cd x\nA=1 ./simmer ps --every # all of them"))
        .hasMessageContaining("--every");
  }

  private static void parseSimmerCommands(String script) {
    commandsIn(script).stream()
        .map(ShellCommand::words)
        .filter(words -> words.get(0).equals("simmer"))
        .forEach(words -> Arguments.parse(words.subList(1, words.size())));
  }

  /**
   * The guard's parser takes only a tool's call, so the script goes to a tool that runs nothing.
   */
  private static List<ShellCommand> commandsIn(String script) {
    List<ShellCommand> found = new CopyOnWriteArrayList<>();
    ToolPlugin parser =
        registry ->
            registry.addTool(
                ToolSpec.builder("parse", "Finds commands.", Script.class).command("text").build(),
                (arguments, job) -> {
                  found.addAll(ShellCommand.allIn(job.call()));
                  return ToolResult.of("parsed");
                });
    try (TestHost host = TestHost.of(parser)) {
      assertThat(host.run("parse", Map.of("text", script)).text()).isEqualTo("parsed");
    }
    return found;
  }
}
