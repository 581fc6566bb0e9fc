package dev.simmer.host.internal.output;

import static dev.simmer.host.internal.output.Logs.append;
import static dev.simmer.host.internal.output.Logs.memoryLog;
import static dev.simmer.host.internal.output.Logs.numbers;
import static dev.simmer.host.internal.output.Logs.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.output.spooling.Stream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What is still unread after a read that is stopped, fails, only looks, or is taken back. */
@Timeout(60)
class CursorTest {
  private static final String SLOW = "(?i)\\w*(error|fail)";
  private static final Secrets NONE = Secrets.of(List.of());

  private final JobLog log = memoryLog();

  @AfterEach
  void clearInterrupt() {
    Thread.interrupted();
  }

  @Test
  void anInterruptedFilterConsumesNothing() {
    append(log, "one error\ntwo\n");
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> log.readNew(view(99, SLOW), true))
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(log.readNew(view(99, SLOW), true).stdout()).isEqualTo("one error\n");
  }

  @Test
  void aFilterStopsAtTheBlockInWhichItIsInterrupted() {
    RepeatingSource source = new RepeatingSource("all is well\n".getBytes(UTF_8), 60_000_000);
    source.interruptAt = 100_000;

    assertThatThrownBy(() -> Passage.whole(source, NONE, view(99, SLOW), 0, source.size()))
        .isInstanceOf(CancellationException.class);
    assertThat(source.bytesRead).isBetween(100_000L, 140_000L);
  }

  @Test
  void anInterruptedScanStopsAndLaterGoesOnWhereItWas() {
    RepeatingSource source = new RepeatingSource("all is well\n".getBytes(UTF_8), 600_000);
    source.interruptAt = 100_000;
    LogScanner scanner =
        new LogScanner(
            LinePattern.compile(SLOW),
            NONE,
            source,
            new RepeatingSource(new byte[1], 0),
            Cursor.START);

    assertThatThrownBy(scanner::next).isInstanceOf(CancellationException.class);
    assertThat(source.bytesRead).isBetween(100_000L, 140_000L);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(scanner.next().map(LogScanner.Match::line)).isEmpty();
    assertThat(source.bytesRead).isEqualTo(600_000);
  }

  @Test
  void anInterruptedScanLosesNoMatch() {
    append(log, "first error\nsecond error\n");
    LogScanner scanner = log.scanner(LinePattern.compile(SLOW), Cursor.START);
    Thread.currentThread().interrupt();

    assertThatThrownBy(scanner::next).isInstanceOf(CancellationException.class);

    Thread.interrupted();
    assertThat(scanner.next().map(LogScanner.Match::line)).contains("first error");
    assertThat(scanner.next().map(LogScanner.Match::line)).contains("second error");
  }

  @Test
  void aReadThatThrowsConsumesNothing() {
    append(log, numbers(1000));
    View broken =
        new View(
            99,
            null,
            offset -> {
              throw new IllegalStateException("broken");
            });

    assertThatThrownBy(() -> log.readNew(broken, true)).hasMessage("broken");

    assertThat(log.readNew(view(9999), true).stdout()).isEqualTo(numbers(1000));
  }

  @Test
  void aSlowReadHoldsUpNoOtherAndRepeatsNothingThatTheOtherTook() {
    append(log, numbers(1000));
    StringBuilder other = new StringBuilder();
    View overtaken =
        new View(
            99,
            null,
            offset -> {
              if (other.isEmpty()) {
                other.append(
                    CompletableFuture.supplyAsync(() -> log.readNew(view(9999), true).stdout())
                        .join());
                append(log, "later\n");
              }
              return "";
            });

    assertThat(log.readNew(overtaken, true).stdout()).isEqualTo("later\n");
    assertThat(other).hasToString(numbers(1000));
  }

  @Test
  void peekingLeavesTheOutputUnread() {
    append(log, "read\n");
    log.readNew(view(99), false);
    append(log, "new\n");

    assertThat(log.peekNew(view(99), false).stdout()).isEqualTo("new\n");
    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("new\n");
  }

  @Test
  void aReadThatIsTakenBackIsOfferedAgainOnBothStreams() {
    append(log, "delivered\n");
    log.readNew(view(99), false);
    append(log, "out\n");
    append(log, Stream.ERR, "err\n");
    Excerpt undelivered = log.readNew(view(99), false);
    append(log, "more\n");

    log.takeBack(undelivered);

    Excerpt again = log.readNew(view(99), false);
    assertThat(again.stdout()).isEqualTo("out\nmore\n");
    assertThat(again.stderr()).isEqualTo("err\n");
  }

  @Test
  void takingBackNeverSkipsAndIgnoresReadsThatConsumedNothing() {
    append(log, "one\n");
    Excerpt first = log.readNew(view(99), false);
    Excerpt empty = log.readNew(view(99), false);
    append(log, "two\n");
    Excerpt peeked = log.peekNew(view(99), false);
    Excerpt second = log.readNew(view(99), false);

    List.of(empty, peeked, log.readAll(view(99), false)).forEach(log::takeBack);
    assertThat(log.peekNew(view(99), false).stdout()).isEmpty();

    log.takeBack(first);
    log.takeBack(second);
    assertThat(log.readNew(view(99), false).stdout()).isEqualTo("one\ntwo\n");
  }
}
