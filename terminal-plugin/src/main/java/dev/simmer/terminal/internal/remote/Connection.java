package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a remote's command, such as ssh, with a relay at its far end. The far side may be in a
 * user's hands, so whatever it sends is bounded, and nonsense only ends the connection.
 */
final class Connection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private static final Duration GREETING_LIMIT = Duration.ofSeconds(20);
  private static final int EXIT_MILLIS = 500;
  private static final int MAX_LINE_BYTES = 2 * FarScripts.SEGMENT_BYTES;
  private static final int MAX_REMARK_CHARS = 1000;
  private static final byte[] END = {};

  private final Process process;
  private final Consumer<List<String>> receiver;
  private final BlockingQueue<byte[]> outbox = new LinkedBlockingQueue<>();
  private final CompletableFuture<FarSide> greeting = new CompletableFuture<>();
  private final CountDownLatch greetedOrEnded = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CountDownLatch remarksEnded = new CountDownLatch(1);
  private volatile long heardAt = Threads.nowMillis();

  /** The end of what the command has printed that is not the relay's. */
  @GuardedBy("this")
  private String remarks = "";

  /** {@code receiver} gets the words of each line from the relay, on the connection's thread. */
  Connection(Process process, Consumer<List<String>> receiver) {
    this.process = process;
    this.receiver = receiver;
  }

  /** Starts the relay, and waits until it is ready. */
  FarSide open(String predecessor) throws IOException, InterruptedException {
    send(FarScripts.bootstrap(predecessor));
    Threads.start("remote-writer", this::write);
    Threads.start("remote-reader", this::read);
    Threads.start("remote-remarks", this::readRemarks);
    boolean inTime = greetedOrEnded.await(GREETING_LIMIT.toMillis(), MILLISECONDS);
    if (!greeting.isDone()) {
      throw inTime ? failure() : failure("did not answer in " + GREETING_LIMIT.toSeconds() + " s");
    }
    return greeting.join();
  }

  /** Never blocks. */
  void send(byte[] message) {
    outbox.add(message);
  }

  /** Waits this long, or throws as soon as the connection is seen to be broken. */
  void watch(Duration time, Duration longestSilence) throws IOException, InterruptedException {
    if (ended.await(time.toMillis(), MILLISECONDS) || !process.isAlive()) {
      throw failure();
    }
    if (Threads.nowMillis() - heardAt > longestSilence.toMillis()) {
      throw failure("was silent for " + longestSilence.toSeconds() + " s");
    }
  }

  private IOException failure() throws InterruptedException {
    if (!process.waitFor(EXIT_MILLIS, MILLISECONDS)) {
      return failure("broke off");
    }
    remarksEnded.await(EXIT_MILLIS, MILLISECONDS);
    return process.exitValue() == 0 && !greeting.isDone()
        ? failure("ended at once. It must pass on its input, as exec does with -i")
        : failure("exited with code " + process.exitValue());
  }

  private synchronized IOException failure(String how) {
    return new IOException(("its command " + how + ". " + remarks.strip()).strip());
  }

  private void write() {
    try (OutputStream output = process.getOutputStream()) {
      for (byte[] message = outbox.take(); message.length > 0; message = outbox.take()) {
        output.write(message);
        if (outbox.isEmpty()) {
          output.flush();
        }
      }
    } catch (IOException | InterruptedException e) {
      LOG.debug("Stopped writing to a remote", e);
    }
  }

  private void read() {
    byte[] buffer = new byte[32 * 1024];
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (InputStream input = process.getInputStream()) {
      for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
        heardAt = Threads.nowMillis();
        int start = 0;
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n') {
            line.write(buffer, start, i - start);
            receive(line.toString(UTF_8));
            line.reset();
            start = i + 1;
          }
        }
        line.write(buffer, start, count - start);
        if (line.size() > MAX_LINE_BYTES) {
          throw new IOException("a line is too long");
        }
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Stopped reading from a remote", e);
    } finally {
      ended.countDown();
      greetedOrEnded.countDown();
    }
  }

  private void receive(String line) {
    List<String> words = List.of(line.split(" ", -1));
    if (greeting.isDone()) {
      receiver.accept(words);
    } else if (words.size() == 3 && words.get(0).equals("simmer-ready")) {
      greeting.complete(FarSide.parse(words.get(1), words.get(2)));
      greetedOrEnded.countDown();
    } else {
      // A login may print a banner first.
      remark(line + "\n");
    }
  }

  private void readRemarks() {
    byte[] buffer = new byte[MAX_REMARK_CHARS];
    try (InputStream errors = process.getErrorStream()) {
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        remark(new String(buffer, 0, count, UTF_8));
      }
    } catch (IOException e) {
      LOG.debug("Stopped reading a remote's errors", e);
    } finally {
      remarksEnded.countDown();
    }
  }

  private synchronized void remark(String text) {
    String all = remarks + text;
    remarks = all.substring(Math.max(0, all.length() - MAX_REMARK_CHARS));
  }

  /** Ends the relay's input, at which it exits, and kills the command if that does not follow. */
  @Override
  public void close() {
    outbox.add(END);
    try {
      process.waitFor(EXIT_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly();
  }
}
