package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.pages;
import static dev.simmer.host.internal.output.Logs.readAll;
import static dev.simmer.host.internal.output.Logs.view;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a carriage return redraws a line, when it is noise, and when it is shown. */
class CarriageReturnTest {
  private final LogDirectory directory = LogDirectory.temporary(64 << 20, 1 << 30);
  private final JobLog log = directory.create("s", "j", Secrets.of(List.of()));

  @AfterEach
  void close() {
    directory.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "connecting to db\r:5432 failed",
        "db\r is down, and this part is longer than what it covers",
        "postgres://admin\r:s3cr3t\r@db\r:5432\r/app",
        "/usr/bin/env: 'bash\r': No such file or directory",
        "run.sh: line 2: make\r: command not found",
        "80\r 443",
        "peers 10.0.0.1\r,10.0.0.2\r,10.0.0.3\r,10.0.0.4\r,10.0.0.5",
        "web1\r web2\r web3\r web4",
        "disk 95% full on db\r!",
        "id,name\r1,alice\r2,bob\r3,carol"
      })
  void aStrayReturnHidesNothing(String line) {
    append(log, line + "\n" + line + "\r\r\n");

    assertThat(readAll(log)).isEqualTo((line.replace('\r', '␍') + "\n").repeat(2));
  }

  /** In each case ^ stands for ESC, and the last frame is "ok". */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "\rCompiling\rLinking\rok",
        "Counting objects: 1/30\rCounting objects: 12/30\rok",
        "frame=    9 fps=0\rframe=   10 fps=25\rok",
        "Starting\rfile 1 of 3\rfile 2 of 3\rok",
        "Starting\r  5% a.txt\r 50% lib/b.c\rok",
        " 8\r 9\r10\rok",
        "[#   ] a\r[##  ] a\rok",
        "|\r/\r-\r\\\r|\rok",
        "Working\r       \rok",
        "src/main.c\rb.c       \rok",
        "Working\r^[Kok",
        "Working\rok^[K",
        "Working^[1Gok",
        "Working\n^[A\rok"
      })
  void aProgressDisplayCollapses(String frames) {
    append(log, frames.replace('^', '\033') + "\n");

    assertThat(readAll(log)).isEqualTo("ok\n");
  }

  @Test
  void aLongFileOfReturnsAloneIsWholeAndCanBePaged() {
    String file = "items" + IntStream.range(0, 5000).mapToObj(i -> "\r,😀" + i).collect(joining());
    append(log, file);

    assertThat(pages(log, view(3000)).stream().map(Excerpt::stdout).collect(joining()))
        .isEqualTo(file.replace('\r', '␍'));
  }

  @Test
  void aPatternSeesTheStartOfTheLine() {
    append(log, "connecting to db\r:5432 failed\n");

    assertThat(
            log.scanner(LinePattern.compile("^connecting.*failed"), Cursor.START)
                .next()
                .map(LogScanner.Match::line))
        .contains("connecting to db␍:5432 failed");
  }

  static List<Arguments> diffs() {
    return List.of(
        arguments("@@ -1 +1 @@\n-a\n+a\r\n", "@@ -1 +1 @@\n-a\n+a␍\n"),
        arguments("@@ -1 +1 @@\n-a\r\n+a\n", "@@ -1 +1 @@\n-a␍\n+a\n"),
        arguments("-a\r\n+a\n", "-a␍\n+a\n"),
        arguments("-\n+\r\n", "-\n+␍\n"),
        arguments("1c1\n< a\n---\n> a\r\n", "1c1\n< a\n---\n> a␍\n"),
        arguments("\033[31m-a\033[m\n\033[32m+a\033[m\033[41m\r\033[m\n", "-a\n+a␍\n"),
        arguments("-a\r\n+b\r\n", "-a\n+b\n"),
        arguments("start\n- one\r\n- two\r\n", "start\n- one\n- two\n"),
        arguments("* Connected\n< Date: x\r\n<html>\n", "* Connected\n< Date: x\n<html>\n"));
  }

  @ParameterizedTest
  @MethodSource("diffs")
  void onlyADiffShowsItsLineEndingsOnPipesAndOnATerminal(String written, String expected) {
    append(log, written);
    append(log, Stream.ERR, written.replace("\n", "\r\n"));

    Excerpt shown = log.readAll(view(999), true);

    assertThat(shown.stdout()).isEqualTo(expected);
    assertThat(shown.stderr()).isEqualTo(expected);
  }

  @Test
  void theTailOfALongDiffShowsThemToo() {
    append(log, "@@ -1,50000 +1,50000 @@\n" + "-a\n".repeat(50_000) + "+a\r\n".repeat(50_000));

    assertThat(readAll(log)).contains("@@\n-a\n-a\n").endsWith("+a␍\n+a␍\n");
  }
}
