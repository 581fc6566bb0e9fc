package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.chunks;
import static dev.simmer.host.internal.output.Logs.memoryLog;
import static dev.simmer.host.internal.output.Logs.readAll;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MaskingTest {
  @Test
  void aSecretInTwoPiecesIsNeverShownOrStored() throws IOException {
    JobLog log = memoryLog("hunter2-token");
    append(log, "key: hunter");
    assertThat(log.readNew(view(100), false).stdout()).isEqualTo("key: ");

    append(log, "2-token");
    assertThat(log.readNew(view(100), false).stdout()).isEqualTo("[masked]");
    assertThat(log.raw(Stream.OUT, 0).readAllBytes()).asString(UTF_8).isEqualTo("key: [masked]");
  }

  @Test
  void aBeginningThatComesToNothingIsPassedOn() {
    JobLog log = memoryLog("hunter2");
    append(log, "hunt");
    append(log, "ing hun");
    log.finish();

    assertThat(readAll(log)).isEqualTo("hunting hun");
  }

  @Test
  void theRestOfASecretIsMaskedAfterTheFinishToo() {
    JobLog log = memoryLog("hunter2");
    append(log, "hu");
    log.finish();
    append(log, "nter2!");

    assertThat(readAll(log)).isEqualTo("hu[masked]!");
  }

  @Test
  void aValueOfSeveralLinesIsMaskedAsATerminalWritesIt() throws IOException {
    JobLog log = memoryLog("BEGIN\nkey\nEND\n");
    append(log, "BEGIN\r\nkey\r\nEND\r\n");

    assertThat(log.raw(Stream.OUT, 0).readAllBytes()).asString(UTF_8).isEqualTo("[masked]\r\n");
  }

  @Test
  void aSecretThatCleaningReassemblesIsMaskedForEveryReader() {
    JobLog log = memoryLog("hunter2", "one\ntwo");
    append(log, "a hun\033[31mter\033[0m2\none\033[0m\ntwo\n");

    assertThat(readAll(log)).isEqualTo("a [masked]\n[masked]\n");
    assertThat(log.readAll(view(100, "hunt"), true).stdout()).isEmpty();
    assertThat(
            log.scanner(LinePattern.compile("hunt"), Cursor.START)
                .next()
                .map(LogScanner.Match::line))
        .isEmpty();
    assertThat(log.readFrom(4, view(100), true).stdout()).isEqualTo("\n[masked]\n");
  }

  @Test
  void noCutShowsPartOfAReassembledSecret() {
    JobLog log = memoryLog("QQQQQQQQZZZZZZZZ");
    append(log, "QQQQQQQQ\033[1mZZZZZZZZ.".repeat(300));

    for (int limit = 60; limit < 200; limit++) {
      assertThat(log.readAll(view(limit), true).stdout())
          .contains("left out")
          .doesNotContain("Q", "Z");
    }
  }

  @Test
  void maskingTwiceChangesNothing() {
    Secrets secrets = Secrets.of(List.of("ask", "", "  "));

    assertThat(secrets.mask(secrets.mask("a task "))).isEqualTo("a t[masked] ");
  }

  @Test
  void anyChunkingHidesExactlyTheCharactersOfOverlappingSecrets() throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      List<String> values = new ArrayList<>();
      for (int count = 1 + random.nextInt(4); count > 0; count--) {
        values.add(word(random, 1 + random.nextInt(7)));
      }
      String printed = word(random, 60);
      JobLog log = memoryLog(values.toArray(String[]::new));
      chunks(random, printed.getBytes(UTF_8), 9).forEach(chunk -> append(log, Stream.OUT, chunk));
      log.finish();

      String stored = new String(log.raw(Stream.OUT, 0).readAllBytes(), UTF_8);
      assertThat(stored).as("seed %d", seed).isEqualTo(Secrets.of(values).mask(printed));
      assertThat(stored.replace("[masked]", "")).isEqualTo(outsideOf(values, printed));
    }
  }

  private static String word(Random random, int length) {
    StringBuilder word = new StringBuilder();
    random.ints(length, 0, 3).forEach(i -> word.append("xyé".charAt(i)));
    return word.toString();
  }

  private static String outsideOf(List<String> values, String printed) {
    BitSet hidden = new BitSet();
    StringBuilder rest = new StringBuilder();
    for (int i = 0; i < printed.length(); i++) {
      for (String value : values) {
        if (printed.startsWith(value, i)) {
          hidden.set(i, i + value.length());
        }
      }
      if (!hidden.get(i)) {
        rest.append(printed.charAt(i));
      }
    }
    return rest.toString();
  }
}
