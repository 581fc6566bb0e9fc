package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.chunks;
import static dev.simmer.host.internal.output.Logs.memoryLog;
import static dev.simmer.host.internal.output.Logs.pages;
import static dev.simmer.host.internal.output.Logs.text;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.internal.output.cleaning.ModelText;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutputPropertiesTest {
  private static final int SEEDS = Boolean.getBoolean("simmer.soak") ? 5000 : 300;
  private static final String COMMANDS = "ABCDEFGHJKLMPSTX@bdrsum";
  private static final List<String> SCREEN_SEQUENCES =
      List.of("\033[?1049h", "\033[?1049l", "\033c", "\033M", "\033[39;1H", "\033[127d", "\t");

  private final LogDirectory directory = LogDirectory.temporary(64 << 20, 1 << 30);

  @AfterEach
  void close() {
    directory.close();
  }

  @Test
  void readsGiveEachCharacterOnceForAnyChunking() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      boolean spooled = seed % 50 == 0;
      String plain = text(random, random.nextInt(spooled ? 100_000 : 300));
      JobLog log = directory.create("s", "j", Secrets.of(List.of("ab😀never")));
      StringBuilder read = new StringBuilder();
      for (byte[] chunk : chunks(random, decorate(random, plain), spooled ? 50_000 : 7)) {
        append(log, Stream.OUT, chunk);
        if (random.nextInt(3) == 0) {
          read.append(valid(log.readNew(view(Integer.MAX_VALUE), false).stdout()));
        }
      }
      log.finish();
      read.append(valid(log.readNew(view(Integer.MAX_VALUE), true).stdout()));

      assertThat(read.toString()).as("seed %d", seed).isEqualTo(plain);
      log.discard();
    }
  }

  @Test
  void pagesGiveEachCharacterOfBothStreamsOnce() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      String out = text(random, random.nextInt(600));
      String err = text(random, random.nextInt(600));
      JobLog log = memoryLog();
      append(log, Stream.OUT, decorate(random, out));
      append(log, Stream.ERR, decorate(random, err));

      List<Excerpt> pages = pages(log, view(20 + random.nextInt(300)));

      assertThat(pages.stream().map(page -> valid(page.stdout())).collect(Collectors.joining()))
          .as("seed %d", seed)
          .isEqualTo(out);
      assertThat(pages.stream().map(page -> valid(page.stderr())).collect(Collectors.joining()))
          .as("seed %d", seed)
          .isEqualTo(err);
    }
  }

  @Test
  void headGapAndTailAddUpToTheOutput() {
    Pattern marker = Pattern.compile("(?s).*\\[(\\d+) bytes left out\\. offset=(\\d+)]\n(.*)");
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      byte[] bytes = text(random, 500 + random.nextInt(9000)).getBytes(UTF_8);
      JobLog log = memoryLog();
      append(log, Stream.OUT, bytes);
      int limit = 60 + random.nextInt(400);

      String shown = valid(log.readAll(view(limit), true).stdout());

      Matcher cut = marker.matcher(shown);
      assertThat(cut.matches()).as("seed %d", seed).isTrue();
      int gapStart = Integer.parseInt(cut.group(2));
      int gapEnd = gapStart + Integer.parseInt(cut.group(1));
      assertThat(shown)
          .hasSizeLessThanOrEqualTo(limit)
          .startsWith(new String(bytes, 0, gapStart, UTF_8));
      assertThat(cut.group(3)).isEqualTo(new String(bytes, gapEnd, bytes.length - gapEnd, UTF_8));
    }
  }

  @Test
  void arbitraryBytesGiveValidTextWithinTheLimit() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      JobLog log = memoryLog("xx", "é\nx");
      LogScanner scanner = log.scanner(LinePattern.compile("x."), Cursor.START);
      View view = random.nextBoolean() ? view(random.nextInt(400)) : view(random.nextInt(400), "x");
      List<Excerpt> excerpts = new ArrayList<>();
      byte[] noise = noise(random);
      for (byte[] chunk : chunks(random, noise, 200)) {
        append(log, random.nextInt(4) == 0 ? Stream.ERR : Stream.OUT, chunk);
        excerpts.add(log.readNew(view, false));
        scanner.next().map(LogScanner.Match::line).ifPresent(OutputPropertiesTest::valid);
      }
      excerpts.add(log.readAll(view, true));
      excerpts.add(log.readFrom(random.nextInt(noise.length), view, true));
      pages(log, view(500)).forEach(page -> valid(page.stdout()));

      for (Excerpt excerpt : excerpts) {
        assertThat(valid(excerpt.stdout()) + valid(excerpt.stderr()))
            .as("seed %d", seed)
            .hasSizeLessThanOrEqualTo(view.maxChars());
      }
      valid(ModelText.clean(new String(noise, ISO_8859_1)));
    }
  }

  @Test
  @Timeout(120)
  void readersRacingAWriterShareTheOutputExactly() {
    JobLog log = directory.create("s", "j", Secrets.of(List.of()));
    byte[] bytes = "€😀x".repeat(40_000).getBytes(UTF_8);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                chunks(new Random(1), bytes, 99).forEach(chunk -> append(log, Stream.OUT, chunk)));
    CompletableFuture<String> other = CompletableFuture.supplyAsync(() -> readUntil(writer, log));

    String read = readUntil(writer, log) + other.join();

    assertThat(
            read.codePoints().boxed().collect(Collectors.groupingBy(c -> c, Collectors.counting())))
        .isEqualTo(Map.of(0x20ac, 40_000L, 0x1f600, 40_000L, (int) 'x', 40_000L));
  }

  private static String readUntil(CompletableFuture<Void> writer, JobLog log) {
    StringBuilder read = new StringBuilder();
    boolean ended;
    do {
      ended = writer.isDone();
      read.append(log.readNew(view(Integer.MAX_VALUE), ended).stdout());
    } while (!ended);
    return read.toString();
  }

  /** The text as a colourful program would write it to a terminal. */
  private static byte[] decorate(Random random, String plain) {
    List<String> invisible = List.of("\033[1;32m", "\033[0m", "\033]0;é\007", "\033]8;;x\033\\");
    StringBuilder written = new StringBuilder();
    for (int c : plain.codePoints().toArray()) {
      if (random.nextInt(10) == 0) {
        written.append(invisible.get(random.nextInt(invisible.size())));
      }
      written.append(c == '\n' ? "\r\n" : Character.toString(c));
    }
    return written.toString().getBytes(UTF_8);
  }

  /** Random bytes seldom form a sequence, so most of this is sequences and their fragments. */
  private static byte[] noise(Random random) {
    List<String> parts =
        List.of("x", "xyz ", "\n", "\r", "\b", "\033", "\033[", "\0337", "\0338", "\0", "Ã©");
    StringBuilder noise = new StringBuilder();
    int randomShare = random.nextInt(8);
    for (int i = 0; i < 400; i++) {
      if (random.nextInt(8) < randomShare) {
        noise.append((char) random.nextInt(256));
      } else if (random.nextInt(3) == 0) {
        noise
            .append("\033[")
            .append(random.nextInt(20) == 0 ? random.nextLong(Long.MAX_VALUE) : random.nextInt(4));
        noise.append(random.nextInt(4) == 0 ? ";" + random.nextInt(150) : "");
        noise.append(COMMANDS.charAt(random.nextInt(COMMANDS.length())));
      } else if (random.nextInt(12) == 0) {
        noise.append(SCREEN_SEQUENCES.get(random.nextInt(SCREEN_SEQUENCES.size())));
      } else {
        noise.append(parts.get(random.nextInt(parts.size())));
      }
    }
    return noise.toString().getBytes(ISO_8859_1);
  }

  private static String valid(String text) {
    assertThat(UTF_8.newEncoder().canEncode(text)).as("valid Unicode").isTrue();
    assertThat(text).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
    return text;
  }
}
