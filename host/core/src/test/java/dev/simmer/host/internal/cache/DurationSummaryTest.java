package dev.simmer.host.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.internal.cache.DurationSummary.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationSummaryTest {
  private final DurationSummary summary = new DurationSummary(Map.of());

  private static List<String> kinds(String command) {
    return JobKinds.of("bash", command, "");
  }

  private void add(String command) {
    summary.add(new Run(kinds(command), Duration.ofHours(1), true));
  }

  private Map<String, Long> counters() {
    return summary.changesSince(new DurationSummary(Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '`',
      textBlock =
          """
          cd "my app" && mvn -q verify -Dtest=A | tail -> mvn verify
          FOO=1 timeout 10m ./gradlew build            -> gradlew build
          /bin/bash -c 'cargo test --release'          -> cargo test
          python3 -m pytest tests/a.py                 -> pytest
          set -e; sleep 600; echo done                 -> sleep
          """)
  void aKindIsAProgramAndItsSubcommand(String command, String plain) {
    assertThat(kinds(command))
        .isEqualTo(kinds(plain))
        .hasSize(1 + plain.split(" ", -1).length)
        .isNotEqualTo(kinds("other"));
  }

  @Test
  void aJobWithoutAProgramIsOfItsToolsKind() {
    assertThat(kinds(" ; ")).isEqualTo(kinds("")).isNotEqualTo(JobKinds.of("task", "", ""));
  }

  @Test
  void itHoldsNoWordOfACommand() {
    add("login hunter --token opensesame");

    assertThat(counters().keySet())
        .hasSize(3)
        .allMatch(name -> name.matches("took/(all|\\p{XDigit}{1,6})/finished/\\d+"));
  }

  @Test
  void itStaysBoundedAndKeepsWhatIsUsedOften() {
    for (int i = 0; i < 3 * DurationSummary.MAX_COUNTERS; i++) {
      add("once" + i);
      if (i % 500 == 0) {
        add("often");
      }
    }
    add("latest");

    assertThat(counters()).hasSizeLessThanOrEqualTo(DurationSummary.MAX_COUNTERS);
    assertThat(summary.histogramOf(kinds("once0").get(1)).bars()).isEmpty();
    assertThat(summary.histogramOf(kinds("often").get(1)).bars()).isNotEmpty();
    assertThat(summary.histogramOf(kinds("latest").get(1)).bars()).isNotEmpty();
  }
}
