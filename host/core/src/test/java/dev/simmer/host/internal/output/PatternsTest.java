package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.memoryLog;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.simmer.host.internal.output.cleaning.Rows;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PatternsTest {
  @ParameterizedTest
  @ValueSource(strings = {"(", "[a", "*x", "(?<=a)b", "(a)\\1", "a\\", "a{2000}", "(\n\033"})
  void anInvalidPatternGetsOneLine(String regex) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LinePattern.compile(regex))
        .withMessageMatching("The pattern is not a valid regular expression: \\P{Cc}+");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{999}){999}){999}",
        "(a{1,999}[)]){999,}",
        "(a{999}\\)){999}",
        "(a{999}\\Q)\\E){999}",
        "(a{999}[[:alpha:])]){999}",
        "(a{999})(?i){999}",
        "a{999}(?i){999}(?i){999}"
      })
  void repeatsThatBlowUpAreRefusedUncompiled(String regex) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LinePattern.compile(regex))
        .withMessageContaining("too large");
  }

  @Test
  void aHugePatternIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LinePattern.compile("(".repeat(100_000)))
        .withMessageContaining("limit is 1000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(\\d{1,3}\\.){3}\\d{1,3}", "(?i)LISTENING|ready", "\\x{6c}.{0,900}:", "ing on"})
  void usualPatternsMatch(String regex) {
    assertThat(LinePattern.compile(regex).indexIn("listening on 127.0.0.1:80")).isNotNegative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?i)\u1c80", "(?si:\\x{1C88})", "(?i)[\\x{400}-\\x{2000}]", "(?i)[а-語]"})
  void lettersWhoseCaseCannotBeFoldedAreRefused(String regex) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LinePattern.compile(regex))
        .withMessageContaining("Drop the (?i)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u1c80", "(?i)[А-Я]", "(?i)[^a]", "(?i)\\pL", "(?i)[一-龯]", "(?i)a-語"})
  void otherLettersAreFolded(String regex) {
    assertThat(LinePattern.compile(regex).indexIn("\u1c80в A-語")).isNotNegative();
  }

  @Test
  void aPatternThatWouldBacktrackForEverEnds() {
    assertThat(LinePattern.compile("(a+)+$").indexIn("a".repeat(20_000) + "!")).isNegative();
  }

  @Test
  void aScannerSeesEarlierOutputAndBothStreamsAndGivesEachLineOnce() {
    JobLog log = memoryLog();
    append(log, "\033[32mready\033[0m 1\r\nother\n");
    LogScanner scanner = log.scanner(LinePattern.compile("^ready \\d"), Cursor.START);
    assertThat(scanner.next().map(LogScanner.Match::line)).contains("ready 1");
    assertThat(scanner.next().map(LogScanner.Match::line)).isEmpty();

    append(log, Stream.ERR, "rea");
    assertThat(scanner.next().map(LogScanner.Match::line)).isEmpty();
    append(log, Stream.ERR, "dy 2");
    assertThat(scanner.next().map(LogScanner.Match::line)).contains("ready 2");
    append(log, Stream.ERR, " now\nready 3\n");
    assertThat(scanner.next().map(LogScanner.Match::line)).contains("ready 3");
    assertThat(scanner.next().map(LogScanner.Match::line)).isEmpty();
  }

  @Test
  void aScannerFindsAMatchAcrossThePiecesOfALongLineAndShowsItsSurroundings() {
    try (LogDirectory directory = LogDirectory.temporary(1 << 20, 1 << 20)) {
      JobLog log = directory.create("s", "j", Secrets.of(List.of()));
      append(log, "x".repeat(Rows.MAX_LINE - 3) + "needle" + "y".repeat(200_000));

      assertThat(
              log.scanner(LinePattern.compile("needle"), Cursor.START)
                  .next()
                  .map(LogScanner.Match::line)
                  .orElseThrow())
          .matches("\\.{3}x+needley+\\.{3}")
          .hasSizeLessThan(510);
    }
  }
}
