package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.numbers;
import static dev.simmer.host.internal.output.Logs.pages;
import static dev.simmer.host.internal.output.Logs.readAll;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest {
  private static final Pattern CUT =
      Pattern.compile("(?s)(.*)\\[(\\d+) bytes left out\\. offset=(\\d+)]\n(.*)");

  private final LogDirectory directory = LogDirectory.temporary(64 << 20, 1 << 30);
  private final JobLog log = directory.create("s", "j", Secrets.of(List.of()));

  @AfterEach
  void close() {
    directory.close();
  }

  @Test
  void longOutputKeepsHeadAndTailAndTellsTheTruthAboutTheRest() {
    String printed = numbers(200_000) + "link failed\n";
    append(log, printed);

    Excerpt excerpt = log.readNew(view(30_000), true);

    Matcher cut = CUT.matcher(excerpt.stdout());
    assertThat(cut.matches()).isTrue();
    int gap = Integer.parseInt(cut.group(3));
    assertThat(cut.group(1))
        .startsWith("1\n2\n")
        .endsWith("\n")
        .isEqualTo(printed.substring(0, gap));
    assertThat(cut.group(4))
        .endsWith("200000\nlink failed\n")
        .isEqualTo(printed.substring(gap + Integer.parseInt(cut.group(2))));
    assertThat(excerpt.stdout()).hasSizeBetween(29_900, 30_000);
    assertThat(excerpt.cut()).isTrue();
    assertThat(printed.substring(gap)).startsWith(log.readFrom(gap, view(99), true).stdout());
    assertThat(log.readNew(view(30_000), true).stdout()).isEmpty();
  }

  @Test
  void outputThatJustFitsIsWhole() {
    append(log, "x".repeat(100));

    assertThat(log.readAll(view(100), true))
        .isEqualTo(new Excerpt("x".repeat(100), "", false, OptionalLong.empty()));
    assertThat(log.readAll(view(99), true).cut()).isTrue();
  }

  @Test
  void aFloodOnOneStreamLeavesTheOtherWhole() {
    append(log, numbers(50_000));
    append(log, Stream.ERR, "fatal\n");

    Excerpt excerpt = log.readAll(view(1000), true);

    assertThat(excerpt.stderr()).isEqualTo("fatal\n");
    assertThat(excerpt.stdout()).hasSizeBetween(950, 994);
  }

  @Test
  void twoFloodsShareTheRoom() {
    append(log, numbers(50_000));
    append(log, Stream.ERR, numbers(9000));

    Excerpt excerpt = log.readAll(view(1000), true);

    assertThat(excerpt.stdout()).hasSizeBetween(450, 500).endsWith("50000\n");
    assertThat(excerpt.stderr()).hasSizeBetween(450, 500).endsWith("9000\n");
  }

  @Test
  void megabytesOfFramesCollapseToTheLast() {
    append(log, "start\n" + "\r[=====>    ] 50%".repeat(300_000) + "\r100%\ndone\n");

    assertThat(readAll(log)).isEqualTo("start\n100%\ndone\n");
  }

  @Test
  void framesAtTheEndDoNotCrowdOutTheLinesBeforeThem() {
    append(log, numbers(50_000) + "warning\n" + "\r50%".repeat(500_000) + "\r100%\n");

    assertThat(readAll(log)).endsWith("49999\n50000\nwarning\n100%\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "line\n", "\r50%", "\0", "ab\r,c\r", "\033[H\033[2Jtable\n"})
  void anUnfilteredReadCostsTheSameForAnyLengthOfLog(String unit) {
    RepeatingSource terabyte = new RepeatingSource(unit.getBytes(UTF_8), 1L << 40);

    String shown =
        Passage.whole(terabyte, Secrets.of(List.of()), view(2000), 0, terabyte.size()).fit(2000);

    assertThat(shown).containsPattern("\\[1099\\d{9} bytes left out");
    assertThat(terabyte.bytesRead).isLessThan(32 << 20);
  }

  @Test
  void aRunningJobsUnfinishedEndIsHeldBack() {
    append(log, Stream.OUT, new byte[] {'a', (byte) 0xe2, (byte) 0x82});
    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("a");
    append(log, Stream.OUT, new byte[] {(byte) 0xac, 0x1b, '[', '3'});
    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("€");
    append(log, "1mred\r");
    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("red");
    append(log, Stream.OUT, new byte[] {'\n', (byte) 0xe2});
    assertThat(log.readNew(view(99), true).stdout()).isEqualTo("\n�");
  }

  @Test
  void onlyReadNewMovesTheCursor() {
    append(log, "one\n");
    log.readAll(view(99), false);
    log.readFrom(0, view(99), false);

    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("one\n");
    assertThat(log.readFrom(1, view(99), false).stdout()).isEqualTo("ne\n");
    assertThat(log.readFrom(Long.MAX_VALUE, view(99), false))
        .isEqualTo(new Excerpt("", "", false, OptionalLong.empty()));
  }

  @Test
  void aFilterSeesEveryCleanedLine() {
    append(log, numbers(100_000) + "\033[31mERROR\033[0m: x\r\n" + numbers(100_000));

    assertThat(log.readNew(view(999, "^ERROR: x$|^77777$"), true).stdout())
        .isEqualTo("77777\nERROR: x\n77777\n");
    assertThat(log.readNew(view(999), true).stdout()).isEmpty();
  }

  @Test
  void tooManyMatchesKeepTheFirstAndLastAndCanBePaged() {
    append(log, numbers(20_000));

    assertThat(log.readAll(view(300, "00$"), true).stdout())
        .startsWith("100\n200\n")
        .contains("more matching lines")
        .endsWith("19900\n20000\n");
    assertThat(pages(log, view(300, "00$")).stream().flatMap(page -> page.stdout().lines()))
        .isEqualTo(numbers(20_000).lines().filter(line -> line.endsWith("00")).toList());
  }

  @Test
  void anInterruptedThreadStillWritesAndReads() {
    Thread.currentThread().interrupt();
    try {
      append(log, numbers(50_000));
      assertThat(readAll(log)).startsWith("1\n2\n").doesNotContain("lost");
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void aListenerHearsOfAppendsUntilItIsRemovedAndMayReadFromAnotherThread() {
    List<String> heard = new ArrayList<>();
    Runnable remove =
        log.onAppend(() -> heard.add(CompletableFuture.supplyAsync(() -> readAll(log)).join()));
    append(log, "a");
    remove.run();
    append(log, "b");

    assertThat(heard).containsExactly("a");
  }
}
