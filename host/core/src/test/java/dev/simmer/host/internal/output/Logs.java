package dev.simmer.host.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the tests of this package share. */
final class Logs {
  private Logs() {}

  /** For output small enough never to reach the disk, so that there is nothing to close. */
  static JobLog memoryLog(String... secrets) {
    return LogDirectory.temporary(1 << 20, 1 << 20).create("s", "j", Secrets.of(List.of(secrets)));
  }

  static void append(JobLog log, String text) {
    append(log, Stream.OUT, text);
  }

  static void append(JobLog log, Stream stream, String text) {
    append(log, stream, text.getBytes(UTF_8));
  }

  static void append(JobLog log, Stream stream, byte[] bytes) {
    log.append(stream, bytes, 0, bytes.length);
  }

  static View view(int maxChars) {
    return new View(maxChars, null, offset -> "offset=" + offset);
  }

  static View view(int maxChars, String filter) {
    return new View(maxChars, LinePattern.compile(filter), offset -> "offset=" + offset);
  }

  static String readAll(JobLog log) {
    return log.readAll(view(30_000), true).stdout();
  }

  /** The lines of {@code seq}. */
  static String numbers(int last) {
    return IntStream.rangeClosed(1, last).mapToObj(n -> n + "\n").collect(Collectors.joining());
  }

  /** Plain text with characters of every length in UTF-8. */
  static String text(Random random, int characters) {
    int[] alphabet = "ab z09[;m\t\n\néß€語😀𝄞".codePoints().toArray();
    StringBuilder text = new StringBuilder();
    random.ints(characters, 0, alphabet.length).forEach(i -> text.appendCodePoint(alphabet[i]));
    return text.toString();
  }

  static List<byte[]> chunks(Random random, byte[] bytes, int longest) {
    List<byte[]> chunks = new ArrayList<>();
    for (int start = 0; start < bytes.length; ) {
      int end = Math.min(bytes.length, start + 1 + random.nextInt(longest));
      chunks.add(Arrays.copyOfRange(bytes, start, end));
      start = end;
    }
    return chunks;
  }

  static List<Excerpt> pages(JobLog log, View view) {
    List<Excerpt> pages = new ArrayList<>();
    for (OptionalLong next = OptionalLong.of(0); next.isPresent(); ) {
      Excerpt page = log.readFrom(next.getAsLong(), view, true);
      assertThat(page.nextOffset().orElse(Long.MAX_VALUE)).isGreaterThan(next.getAsLong());
      assertThat(page.stdout().length() + page.stderr().length())
          .isLessThanOrEqualTo(view.maxChars());
      pages.add(page);
      next = page.nextOffset();
    }
    return pages;
  }

  static long diskBytes(Path directory) throws IOException {
    try (var files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
