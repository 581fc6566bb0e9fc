package dev.simmer.fakeprovider.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a complete agent straight from {@code docs/frameworks.md}, and runs it as a program. */
public abstract class ListingContract {
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);

  /**
   * Returns a text that occurs in this framework's complete agent, and in no other listing of the
   * page.
   */
  protected abstract String telltale();

  /** Returns what the client expects of its base URL after the port. */
  protected abstract String basePath();

  /** Returns the one Java listing of the page that holds {@code telltale}. */
  public static String listingWith(String telltale) throws IOException {
    Path page = Path.of(System.getProperty("simmer.root"), "docs", "frameworks.md");
    List<String> listings =
        JAVA_BLOCK
            .matcher(Files.readString(page))
            .results()
            .map(block -> block.group(1))
            .filter(listing -> listing.contains(telltale))
            .toList();
    assertThat(listings).hasSize(1);
    return listings.get(0);
  }

  @Test
  final void theAgentFitsInTwentyLinesBesidesItsImports() throws IOException {
    assertThat(listingWith(telltale()).lines().dropWhile(line -> !line.contains("class ")))
        .hasSizeBetween(1, 20)
        .allMatch(line -> line.length() <= 100);
  }

  @Test
  final void theAgentStaysAliveUntilItHasHeardOfItsJob(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("Agent.java"), listingWith(telltale()));
    try (FakeProvider provider = FakeProvider.start(() -> Duration.ZERO)) {
      Map<String, String> environment =
          Map.of("ANTHROPIC_BASE_URL", provider.url() + basePath(), "ANTHROPIC_API_KEY", "none");
      new AgentProgram(classPathWithoutOpenAi(), "Agent.java", environment)
          .assertStaysAliveUntilItHasHeardOfItsJob(provider, directory);

      Exchange first = provider.exchanges().get(0);
      assertThat(first.tools() + first.system()).as("the budget").contains("270");
    }
  }

  /**
   * Leaves OpenAI's client off the class path, to show that the adapter works with Anthropic's
   * alone.
   */
  private static String classPathWithoutOpenAi() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .filter(entry -> !new File(entry).getName().matches(".*open-?ai.*"))
        .collect(joining(File.pathSeparator));
  }
}
