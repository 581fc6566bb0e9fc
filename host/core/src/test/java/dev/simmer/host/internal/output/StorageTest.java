package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.chunks;
import static dev.simmer.host.internal.output.Logs.diskBytes;
import static dev.simmer.host.internal.output.Logs.numbers;
import static dev.simmer.host.internal.output.Logs.readAll;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.LogFiles;
import dev.simmer.host.internal.output.spooling.RecentBytes;
import dev.simmer.host.internal.output.spooling.Stream;
import dev.simmer.host.internal.output.spooling.StreamLog;
import dev.simmer.host.internal.output.spooling.TemporaryRoot;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class StorageTest {
  private static final Secrets NONE = Secrets.of(List.of());
  private static final int KIB = 1024;

  @TempDir Path root;

  @Test
  void aSmallLogTouchesNoFile() {
    try (LogDirectory directory = LogDirectory.durable(root.resolve("logs"), 1 << 20, 1 << 20)) {
      JobLog log = directory.create("s", "j", NONE);
      append(log, numbers(1000));
      log.finish();

      assertThat(readAll(log)).isEqualTo(numbers(1000));
      assertThat(root).isEmptyDirectory();
    }
  }

  @Test
  void logsArePrivateAndIdsAreNoPaths() throws IOException {
    Path logs = root.resolve("state/logs");
    try (LogDirectory directory = LogDirectory.durable(logs, 1 << 20, 1 << 20)) {
      JobLog log = directory.create("../../\0" + "é".repeat(999), "/etc/x", NONE);
      append(log, "x");
      Path location = log.persist().orElseThrow();
      log.finish();

      assertThat(location).hasParentRaw(logs);
      try (var files = Files.walk(root.resolve("state"))) {
        assertThat(files.toList())
            .hasSize(5)
            .allSatisfy(
                file ->
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo(Files.isDirectory(file) ? "rwx------" : "rw-------"));
      }
    }
  }

  @Test
  void aTemporaryDirectoryGoesOnCloseAndStaysGone() {
    LogDirectory directory = LogDirectory.temporary(1 << 20, 1 << 20);
    JobLog log = directory.create("s", "j", NONE);
    append(log, numbers(20_000));
    Path temporary = log.persist().orElseThrow().getParent();

    directory.close();
    append(log, numbers(20_000));

    assertThat(directory.create("s", "late", NONE).persist()).isEmpty();
    assertThat(temporary).doesNotExist();
  }

  @Test
  void aNewTemporaryDirectoryClearsAwayOnlyTheOldLogsOfDeadHosts() throws IOException {
    Path abandoned = leftBehind("simmer-logs-1", Duration.ofDays(2));
    Path recent = leftBehind("simmer-logs-2", Duration.ofHours(2));
    Path unrelated = leftBehind("other", Duration.ofDays(2));
    Path link = Files.createSymbolicLink(root.resolve("simmer-logs-3"), unrelated);

    Path created = TemporaryRoot.createIn(root);

    assertThat(LogFiles.list(root)).containsExactlyInAnyOrder(created, recent, unrelated, link);
    assertThat(abandoned).doesNotExist();
    assertThat(diskBytes(recent) + diskBytes(unrelated)).isEqualTo(2 * KIB);
  }

  @Test
  void aJobKeepsItsHeadAndLatestOutputWithinTheCapOfBothStreams() throws IOException {
    try (LogDirectory directory = LogDirectory.durable(root, 256 * KIB, 1 << 30)) {
      JobLog log = directory.create("s", "j", NONE);
      String printed = numbers(300_000);
      append(log, Stream.ERR, numbers(15_000));
      for (byte[] chunk : chunks(new Random(1), printed.getBytes(UTF_8), 50_000)) {
        append(log, Stream.OUT, chunk);
        assertThat(diskBytes(root)).isLessThanOrEqualTo(256 * KIB);
      }
      log.finish();

      String stored = new String(log.raw(Stream.OUT, 0).readAllBytes(), UTF_8);
      assertThat(stored).startsWith(printed.substring(0, 64 * KIB)).hasSizeGreaterThan(150 * KIB);
      assertThat(printed).endsWith(stored.substring(64 * KIB));
      assertThat(log.raw(Stream.ERR, 0).readAllBytes()).asString(UTF_8).isEqualTo(numbers(15_000));
      assertThat(log.size(Stream.OUT)).isEqualTo(printed.length());
      int lost = printed.length() - stored.length();
      assertThat(readAll(log))
          .contains("of which " + lost + " are lost: the job's log reached its limit");
      assertThat(log.readFrom(64 * KIB + 10, view(999), true).stdout())
          .startsWith("[" + (lost - 10) + " bytes lost: ");
    }
  }

  @Test
  void oneLineOf300MegabytesFitsASmallHeap() throws Exception {
    Process writer = LogWriter.start("long-line", root);
    String shown = new String(writer.getInputStream().readAllBytes(), UTF_8);

    assertThat(writer.waitFor()).isZero();
    assertThat(shown)
        .matches("503\ntrue\nx+\n\\[299999\\d{3} bytes left out, of which \\d+ are lost.*]\nx+end");
    assertThat(diskBytes(root)).isBetween(56L << 20, 64L << 20);
    assertThat(LogFiles.list(root).get(0).resolve("out-0.log")).hasSize(1 << 20);
  }

  @Test
  void pastTheTotalTheOldestFinishedLogGoesFirst() throws IOException {
    try (LogDirectory directory = LogDirectory.durable(root, 200 * KIB, 350 * KIB)) {
      JobLog running = filled(directory);
      JobLog newer = filled(directory);
      JobLog older = filled(directory);
      older.finish();
      newer.finish();
      JobLog latest = filled(directory);

      assertThat(diskBytes(root)).isEqualTo(300 * KIB);
      assertThat(readAll(older))
          .startsWith("xxx")
          .contains("of which 53248 are lost: the limit for all logs was reached")
          .endsWith("xxx\n");
      assertThat(List.of(running, newer, latest)).noneMatch(log -> readAll(log).contains("lost"));
    }
  }

  @Test
  void runningJobsAloneCannotPassTheTotal() throws IOException {
    try (LogDirectory directory = LogDirectory.durable(root, 200 * KIB, 350 * KIB)) {
      List<JobLog> logs = IntStream.range(0, 12).mapToObj(i -> filled(directory)).toList();

      assertThat(diskBytes(root)).isBetween(250L * KIB, 350L * KIB);
      assertThat(logs).allMatch(log -> readAll(log).endsWith("xxx\n"));
      assertThat(logs).anyMatch(log -> readAll(log).contains("the limit for all logs"));
    }
  }

  @Test
  void parallelFloodsAtTheTotalEachKeepHeadAndTail() throws Exception {
    try (LogDirectory directory = LogDirectory.durable(root, 200 * KIB, 250 * KIB)) {
      String printed = numbers(100_000);
      Supplier<JobLog> flood =
          () -> {
            JobLog log = directory.create("s", "j", NONE);
            for (byte[] chunk : chunks(new Random(1), printed.getBytes(UTF_8), 50_000)) {
              append(log, Stream.OUT, chunk);
              append(log, Stream.ERR, chunk);
            }
            log.finish();
            return log;
          };
      List<CompletableFuture<JobLog>> floods =
          IntStream.range(0, 12)
              .mapToObj(i -> CompletableFuture.supplyAsync(flood, task -> new Thread(task).start()))
              .toList();
      List<JobLog> logs = floods.stream().map(CompletableFuture::join).toList();

      assertThat(diskBytes(root)).isLessThanOrEqualTo(250 * KIB);
      for (JobLog log : logs) {
        Excerpt result = log.readAll(view(30_000), true);
        for (String shown : List.of(result.stdout(), result.stderr())) {
          assertThat(shown)
              .startsWith(numbers(1000))
              .containsOnlyOnce(" are lost: ")
              .endsWith(printed.substring(printed.length() - 9000));
        }
      }
    }
  }

  @Test
  void jobsThatEvictEachOtherDoNotDeadlock() throws Exception {
    try (LogDirectory directory = LogDirectory.durable(root, 200 * KIB, 250 * KIB)) {
      Runnable churn =
          () -> {
            for (int i = 0; i < 30; i++) {
              JobLog log = filled(directory);
              log.finish();
              append(log, "y".repeat(50 * KIB));
            }
          };
      List<CompletableFuture<Void>> writers =
          IntStream.range(0, 4)
              .mapToObj(i -> CompletableFuture.runAsync(churn, task -> new Thread(task).start()))
              .toList();
      for (CompletableFuture<Void> writer : writers) {
        writer.get();
      }

      assertThat(diskBytes(root)).isLessThanOrEqualTo(250 * KIB);
    }
  }

  @Test
  void otherHostsLogsCountAndOnlyTheirFinishedOnesGo() throws IOException {
    Path notOurs =
        Files.writeString(Files.createDirectory(root.resolve("notes")).resolve("out-0.log"), "");
    try (LogDirectory first = LogDirectory.durable(root, 200 * KIB, 250 * KIB);
        LogDirectory second = LogDirectory.durable(root, 200 * KIB, 250 * KIB)) {
      JobLog running = filled(first);
      JobLog finished = filled(first);
      Path location = finished.persist().orElseThrow();
      finished.finish();
      JobLog restored = LogDirectory.restore(location).orElseThrow();

      filled(second);

      assertThat(diskBytes(root)).isEqualTo(200 * KIB);
      assertThat(readAll(running)).doesNotContain("lost");
      assertThat(readAll(finished)).contains("of which 53248 are lost: ");
      assertThat(readAll(restored)).matches("\\[102400 bytes lost: .*]\n");
      assertThat(LogDirectory.restore(location)).isEmpty();
      assertThat(notOurs).exists();
    }
  }

  @Test
  void aKilledProcessLeavesALogThatCanBeReadAndLaterMakesRoom() throws Exception {
    Process writer = LogWriter.start("hang", root);
    Path location;
    try {
      location = Path.of(writer.inputReader(UTF_8).readLine());
    } finally {
      writer.toHandle().destroyForcibly();
      writer.waitFor();
    }

    JobLog restored = LogDirectory.restore(location).orElseThrow();
    append(restored, "ignored");
    Excerpt excerpt = restored.readAll(view(200_000), true);
    assertThat(excerpt.stdout()).isEqualTo(numbers(20_000));
    assertThat(excerpt.stderr()).isEqualTo("last words [masked]\n");

    try (LogDirectory later = LogDirectory.durable(root, 150 * KIB, 150 * KIB)) {
      filled(later);
      assertThat(location).doesNotExist();
    }
  }

  @Test
  void aFullDiskIsAStatedLossAndTheEndingSurvives() {
    assumeTrue(Files.exists(Path.of("/dev/full")));
    try (LogDirectory directory =
        new LogDirectory(root, 1 << 20, 1 << 20, file -> new FileOutputStream("/dev/full"))) {
      JobLog log = directory.create("s", "j", NONE);
      append(log, numbers(100_000) + "link failed\n");
      log.finish();

      assertThat(readAll(log))
          .startsWith("1\n2\n")
          .contains(
              (log.size() - StreamLog.HEAD_BYTES - RecentBytes.CAPACITY)
                  + " are lost: the log could not be written (")
          .endsWith("100000\nlink failed\n");
    }
  }

  @Test
  void writingResumesWhenTheDiskHasRoomAgain() {
    AtomicBoolean full = new AtomicBoolean();
    LogFiles.Opener fillable =
        file ->
            new FilterOutputStream(LogFiles.create(file)) {
              @Override
              public void write(byte[] bytes, int offset, int length) throws IOException {
                if (full.get()) {
                  throw new IOException("disk full");
                }
                out.write(bytes, offset, length);
              }
            };
    try (LogDirectory directory = new LogDirectory(root, 1 << 20, 1 << 20, fillable)) {
      JobLog log = directory.create("s", "j", NONE);
      append(log, "a".repeat(40_000));
      full.set(true);
      append(log, "b".repeat(40_000));
      append(log, "b".repeat(40_000));
      full.set(false);
      append(log, "c".repeat(40_000));

      assertThat(log.readAll(view(200_000), true).stdout())
          .isEqualTo(
              "a".repeat(40_000)
                  + "\n[80000 bytes lost: the log could not be written (disk full)]\n"
                  + "c".repeat(40_000));
    }
  }

  @Test
  void aDirectoryThatCannotBeMadeLosesNoSmallLog() throws IOException {
    Path file = Files.createFile(root.resolve("file"));
    try (LogDirectory directory = LogDirectory.durable(file.resolve("logs"), 1 << 20, 1 << 20)) {
      JobLog log = directory.create("s", "j", NONE);
      assertThat(log.persist()).isEmpty();
      append(log, "kept");
      log.finish();

      assertThat(readAll(log)).isEqualTo("kept");
    }
  }

  @Test
  void aFinishedLogHoldsNoDescriptorEvenIfMoreComesAndDiscardingRemovesIt() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
    try (LogDirectory directory = LogDirectory.durable(root, 1 << 20, 1 << 20)) {
      JobLog log = filled(directory);
      assertThat(openDescriptors()).isEqualTo(1);
      log.finish();
      append(log, numbers(20_000));

      assertThat(log.raw(Stream.OUT, 100 * KIB).readAllBytes())
          .asString(UTF_8)
          .isEqualTo(numbers(20_000));
      assertThat(openDescriptors()).isZero();
      log.discard();
      assertThat(root).isEmptyDirectory();
    }
  }

  /** A directory with the log of a process whose id no system gives out. */
  private Path leftBehind(String name, Duration age) throws IOException {
    Path log = Files.createDirectories(root.resolve(name).resolve("s.j.2000000000-a-1"));
    Files.writeString(log.resolve("out-0.log"), "x".repeat(KIB));
    FileTime then = FileTime.from(Instant.now().minus(age));
    Files.setLastModifiedTime(log, then);
    return Files.setLastModifiedTime(log.getParent(), then);
  }

  private static JobLog filled(LogDirectory directory) {
    JobLog log = directory.create("s", "j", NONE);
    append(log, ("x".repeat(KIB - 1) + "\n").repeat(100));
    return log;
  }

  private long openDescriptors() throws IOException {
    long count = 0;
    for (Path descriptor : LogFiles.list(Path.of("/proc/self/fd"))) {
      count +=
          descriptor.toFile().getCanonicalFile().toPath().startsWith(root.toRealPath()) ? 1 : 0;
    }
    return count;
  }

  @Test
  void theCopyOfASupersededLogEvictsNoOther(@TempDir Path logs) {
    byte[] large = new byte[300_000];
    Path other;
    Path earlier;
    try (LogDirectory first = LogDirectory.durable(logs, 400_000, 700_000)) {
      JobLog finished = first.create("s", "other", NONE);
      finished.append(Stream.OUT, large, 0, large.length);
      other = finished.persist().orElseThrow();
      JobLog running = first.create("s", "job", NONE);
      running.append(Stream.OUT, large, 0, large.length);
      earlier = running.persist().orElseThrow();
    }

    try (LogDirectory next = LogDirectory.durable(logs, 400_000, 700_000)) {
      JobLog copy = next.create("s", "job", NONE);
      Runnable delete = copy.supersede(earlier);
      copy.append(Stream.OUT, large, 0, large.length);

      assertThat(List.of(other, earlier)).allMatch(Files::exists);
      delete.run();
      assertThat(earlier).doesNotExist();
    }
  }
}
