package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.memoryLog;
import static dev.simmer.host.internal.output.Logs.readAll;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.cleaning.Rows;
import dev.simmer.host.internal.output.spooling.Stream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CleaningTest {
  /** In each case ^ stands for ESC. */
  static List<Arguments> cases() {
    return List.of(
        arguments("plain", " a\tb  \n\n größe 😀 \n", " a\tb  \n\n größe 😀 \n"),
        arguments("no last line end", "a\nb", "a\nb"),
        arguments("CRLF", "a\r\nb\r\r\n", "a\nb\n"),
        arguments("colour", "^[1;31mred^[0m^(B ^[38:5:1mx^[m\n", "red x\n"),
        arguments("title and link", "^]0;title\007a^]8;;http://x^\\b^]8;;^\\", "ab"),
        arguments("private modes", "^[?25l^[?2004ha^[?2004l^=", "a"),
        arguments("a string with no end", "^]0;oops\nnext\n", "\nnext\n"),
        arguments("a sequence with no end", "a^[12\nnext", "a\nnext"),
        arguments("frames", "\r1%\r2%\r100%\n", "100%\n"),
        arguments("a shorter last frame", "downloading 99%\rdone\n", "done\n"),
        arguments("a frame that ends in CR", "1%\r2%\r", "2%"),
        arguments("erase line", "working^[2K^[1Gok\n", "ok\n"),
        arguments("erase to the end", "working\r^[Kok\nabcdef^[3D^[K", "ok\nabc"),
        arguments("a spinner", "wait |\b/\b-\bok", "wait ok"),
        arguments("rubbing out", "lsx\b \b\n", "ls\n"),
        arguments("overstrike", "N\bNA\bA _\bx", "NA x"),
        arguments("cursor up", "top\na 1%\nb 1%\n^[2Aa ok\nb ok\nend\n", "top\na ok\nb ok\nend\n"),
        arguments("one line of several", "a 1\nb 1\n^[2A^[2K\ra 2\r^[2Bend", "a 2\nb 1\nend"),
        arguments("a lower frame", "a\nb\nc\n^[2K^[1A^[2K^[1A^[2K^[1A^[2K^[Gok\n", "ok\n"),
        arguments("erase below", "top\na\nb\n^[2F^[Jok\n", "top\nok\n"),
        arguments("up past the top", "old\n^[99Anew\n", "new\n"),
        arguments("saved cursor", "n: ^71^82^83\n", "n: 3\n"),
        arguments("columns", "a^[3Cb^[8Gc", "a   b  c"),
        arguments("clear", "before\n^[H^[2Jafter\n", "before\nafter\n"),
        arguments("screen positions", "^[1;1Hone^[5;1Htwo", "one\ntwo"),
        arguments("bell and C1", "a\007\u009b\177b", "ab"),
        arguments("a repeated character", "=^[4b>", "=====>"),
        arguments("edits within a line", "abcdef^[5D^[2P^[1@X^[1C^[1X", "aXd f"),
        arguments("short fields", "a\0".repeat(20), "a␀".repeat(20)),
        arguments("NUL as a separator", "./one\0./two\0", "./one␀./two␀"),
        arguments(
            "binary",
            "before" + "\0".repeat(99) + "after",
            "before\n[99 bytes of binary data]\nafter"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void cleansTextAndLogsAlike(String name, String written, String expected) {
    String raw = written.replace('^', '\033');
    JobLog log = memoryLog();
    append(log, raw);

    assertThat(readAll(log)).isEqualTo(expected);
    assertThat(ModelText.clean(raw)).isEqualTo(expected);
  }

  @Test
  void textInAnotherEncodingStaysReadable() {
    JobLog log = memoryLog();
    append(log, Stream.OUT, "größe der Tür\n".repeat(20).getBytes(ISO_8859_1));

    assertThat(readAll(log)).isEqualTo("gr��e der T�r\n".repeat(20));
  }

  @ParameterizedTest
  @CsvSource({
    "GBK, 错误：变量未声明（在此函数内第一次使用）",
    "Big5, 錯誤：變數未宣告（在此函式內第一次使用）",
    "Shift_JIS, エラー：宣言されていない識別子です",
    "EUC-KR, 오류: 선언되지 않은 식별자입니다",
    "windows-1251, ошибка: необъявленный идентификатор",
    "UTF-16LE, 错误：变量未声明（在此函数内第一次使用）",
    "UTF-16, Größe überschritten"
  })
  void asciiAndLineBreaksSurviveInAnyEncoding(String encoding, String message) {
    JobLog log = memoryLog();
    for (int line = 1; line <= 40; line++) {
      String error = "a.c:" + line + ": " + message + " 'x' " + message + "\n";
      append(log, Stream.OUT, error.getBytes(Charset.forName(encoding)));
    }

    List<String> lines = readAll(log).replace("␀", "").lines().toList();

    assertThat(lines).hasSize(40);
    for (int line = 1; line <= 40; line++) {
      assertThat(lines.get(line - 1)).contains("a.c:" + line + ": ", " 'x' ");
    }
  }

  @Test
  void aFillOfInvalidBytesIsBinary() {
    JobLog log = memoryLog();
    append(log, Stream.OUT, ("before\n" + "ÿ".repeat(9000) + "after\n").getBytes(ISO_8859_1));

    assertThat(readAll(log)).isEqualTo("before\n[9000 bytes of binary data]\nafter\n");
  }

  @Test
  void randomBytesBecomeOneNoteBetweenTheTextAroundThem() {
    for (int seed = 0; seed < 50; seed++) {
      byte[] noise = new byte[20_000];
      new Random(seed).nextBytes(noise);
      JobLog log = memoryLog();
      append(log, "before\n");
      append(log, Stream.OUT, noise);
      append(log, "\nafter\n");

      assertThat(readAll(log))
          .startsWith("before\n")
          .containsOnlyOnce("bytes of binary data]")
          .endsWith("\nafter\n")
          .hasSizeLessThan(120);
    }
  }

  @Test
  void aLoneSurrogateIsReplaced() {
    assertThat(ModelText.clean("a\ud83db\ude00")).isEqualTo("a�b�");
  }

  @Test
  void aLineLongerThanAPieceIsUnchanged() {
    String line = "x😀".repeat(Rows.MAX_LINE);

    assertThat(ModelText.clean("\033[1m" + line + "\r\n")).isEqualTo(line + "\n");
  }

  @Test
  void cutKeepsBothEndsAndStatesTheRest() {
    assertThat(ModelText.cut("a".repeat(500) + "b".repeat(500), 40))
        .isEqualTo("aaaaaa\n[988 characters left out]\nbbbbbb");
    assertThat(ModelText.cut("fits", 4)).isEqualTo("fits");
  }

  @Test
  void cutNeverSplitsAPairOrPassesTheLimit() {
    for (int limit = 0; limit < 120; limit++) {
      String cut = ModelText.cut("😀".repeat(50) + "x", limit);

      assertThat(cut).hasSizeLessThanOrEqualTo(limit);
      assertThat(UTF_8.newEncoder().canEncode(cut)).isTrue();
    }
  }
}
