package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.numbers;
import static dev.simmer.host.internal.output.Logs.readAll;
import static dev.simmer.host.internal.output.Logs.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.masking.Secrets;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that clear the screen or address it. In all the output here, ^ stands for ESC. */
class ScreenTest {
  private static final String CLEAR = "^[H^[2J^[3J";
  private static final String WATCH = "^[?1049h^[1;40r^[H^[2JEvery 2s^[1;20H10:00^[3;1H10:00 UTC";
  private static final String NOTE = "[N bytes of earlier screens left out]\n";

  private final LogDirectory directory = LogDirectory.temporary(64 << 20, 1 << 30);
  private final JobLog log = directory.create("s", "j", Secrets.of(List.of()));

  @AfterEach
  void close() {
    directory.close();
  }

  static List<Arguments> cases() {
    return List.of(
        arguments("clear", "make\n" + CLEAR + "1\n" + CLEAR + "2\n", "make\n" + NOTE + "2\n"),
        arguments("reset", "^cone^ctwo", NOTE + "two"),
        arguments("home and erase", "^[1;1H^[0Jone\n^[1;1H^[0Jtwo\n", NOTE + "two\n"),
        arguments("clear at the end", CLEAR + "1\n" + CLEAR + "2\n" + CLEAR, NOTE + "2\n"),
        arguments("home alone", "top\n^[Ha 1\nb 1\n^[Ha 2\nb 2\n", "top\na 2\nb 2\n"),
        arguments("one place", "top\n^[6;3H9\n^[6;3H10\n", "top\n  10\n"),
        arguments(
            "changed digits",
            WATCH + "^[40;120H^[1;24H2^[3;5H2^[40;120H^[40;1H^[?1049l\rafter\n",
            "Every 2s           10:02\n\n10:02 UTC\nafter\n"),
        arguments("a move by tab and CR", CLEAR + "0123456789^[1;2H\tx\ry", "y1234567x9"),
        arguments(
            "a scrolled region", "^[?1049hhead\na\nb\nc^[2;4r^[4;1H\nd^[S^[4;1He", "head\nc\nd\ne"),
        arguments("scrolling back", "^[?1049hb\nc^[1;2r^[H^Ma", "a\nb"),
        arguments("inserted and deleted lines", CLEAR + "a\nc\nx^[3;1H^[M^[2;1H^[Lb", "a\nb\nc\n"),
        arguments(
            "text between two full-screen programs",
            "^[?1049hone^[?1049lbuilt\n^[?1049htwo^[?1049l",
            "one\nbuilt\ntwo\n"),
        arguments("a progress bar after a clear", CLEAR + "\rdownloading\rdone\n", "done\n"),
        arguments("a stray return after a clear", "^[2J^[Hto db\r:80\n", "to db␍:80\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void aScreenGivesItsLastFrame(String name, String written, String expected) {
    write(written);

    assertThat(withoutSizes(readAll(log))).isEqualTo(expected);
    assertThat(ModelText.clean(written.replace('^', '\033'))).isEqualTo(readAll(log));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 60, 500})
  void framesOfAnyHeightCollapseAndTheNoteCountsTheirBytes(int height) {
    for (int frame = 100; frame < 200; frame++) {
      write(CLEAR + "frame " + frame + "\n" + numbers(height));
    }

    assertThat(readAll(log))
        .isEqualTo(
            "[%d bytes of earlier screens left out]\nframe 199\n%s"
                .formatted(log.size() / 100 * 99 + "^[H".length(), numbers(height)));
  }

  @Test
  void framesDoNotCrowdOutTheLongOutputBeforeThem() {
    write(numbers(50_000) + (CLEAR + "a table\n").repeat(20_000) + CLEAR + "last\n");

    assertThat(withoutSizes(readAll(log)))
        .startsWith("1\n2\n")
        .endsWith("49999\n50000\n" + NOTE + "last\n");
  }

  @Test
  void aFilterAndAScanSeeTheEarlierFrames() {
    write(CLEAR + "2 errors\n" + CLEAR + "0 errors\n");

    assertThat(log.readAll(view(99, "errors"), true).stdout()).isEqualTo("2 errors\n0 errors\n");
    assertThat(
            log.scanner(LinePattern.compile("errors"), Cursor.START)
                .next()
                .map(LogScanner.Match::line))
        .contains("2 errors");
  }

  @Test
  void aReadOfChangesAloneGivesTheWholeScreen() {
    write("before\n" + WATCH);
    log.readNew(view(999), false);
    write("^[1;24H2^[3;5H2^[40;120H");

    assertThat(log.readNew(view(999), false).stdout())
        .isEqualTo("Every 2s           10:02\n\n10:02 UTC\n");
    assertThat(log.readNew(view(999), false).stdout()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", CLEAR})
  void aStatusBarOverwritesNoLineOfTheOutput(String start) {
    write(start + "^7^[0;39r^8");
    numbers(200).lines().forEach(line -> write(line + "\n^7^[40;0fProgress^8"));
    write("^7^[0;40r^8^[J");

    assertThat(readAll(log)).isEqualTo(numbers(200));
  }

  @Test
  void textThatHasScrolledIsNotOverwritten() {
    write(CLEAR + numbers(100) + "^[5;1Hlate");

    assertThat(readAll(log)).isEqualTo(numbers(100) + "late");
  }

  private void write(String output) {
    append(log, output.replace('^', '\033'));
  }

  private static String withoutSizes(String text) {
    return text.replaceAll("\\d+( bytes of earlier)", "N$1");
  }
}
