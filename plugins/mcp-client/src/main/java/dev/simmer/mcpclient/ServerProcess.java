package dev.simmer.mcpclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A server that runs as a child process, with one message on each line. */
final class ServerProcess implements Transport {
  private static final int KEPT_CHARACTERS = 2000;
  private static final long GRACE_MILLIS = 1000;

  private final String name;
  private final Process process;
  private final BlockingQueue<String> unsent = new LinkedBlockingQueue<>();
  private final PendingRequests requests = new PendingRequests();

  /** The end of what the server printed besides messages, which may say why it died. */
  @GuardedBy("this")
  private final StringBuilder lastWords = new StringBuilder();

  private final Thread writer;

  /** {@code news} is given the server's own requests and notifications. */
  ServerProcess(String name, ServerEntry.Stdio program, Consumer<JsonNode> news)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(program.command());
    builder.environment().clear();
    builder.environment().putAll(program.environment());
    this.name = name;
    process = builder.directory(program.directory().toFile()).start();
    writer = Threads.start(name, "stdin", this::writeMessages);
    Thread errors = Threads.start(name, "stderr", this::readErrors);
    Thread output = Threads.start(name, "stdout", () -> readMessages(news));
    Threads.start(name, "exit", () -> reportExit(List.of(output, errors)));
  }

  /** Queues the message, so that no caller is stuck on a server that has stopped reading. */
  @Override
  public CompletableFuture<JsonNode> send(JsonNode message, Map<String, String> headers) {
    CompletableFuture<JsonNode> response = requests.add(message);
    unsent.add(Json.write(message));
    return response;
  }

  @Override
  public boolean isOpen() {
    return !requests.hasFailed();
  }

  /** Closes the server's input, as the protocol asks, and then sends its tree TERM and KILL. */
  @Override
  public void close() {
    List<ProcessHandle> tree =
        process.isAlive()
            ? Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()
            : List.of();
    writer.interrupt();
    try {
      process.waitFor(GRACE_MILLIS, MILLISECONDS);
      tree.forEach(ProcessHandle::destroy);
      process.waitFor(GRACE_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    tree.forEach(ProcessHandle::destroyForcibly);
  }

  private void writeMessages() {
    try (OutputStream input = process.getOutputStream()) {
      while (true) {
        input.write((unsent.take() + "\n").getBytes(UTF_8));
        input.flush();
      }
    } catch (IOException closedByTheServer) {
      Threads.start(name, "close", this::close);
    } catch (InterruptedException closedByUs) {
      // Leaving the block has closed the server's input.
    }
  }

  private void readMessages(Consumer<JsonNode> news) {
    try (InputStream output = process.getInputStream()) {
      Lines lines = new Lines(output);
      for (String line = lines.next(); line != null; line = lines.next()) {
        JsonNode message = Json.read(line);
        if (Transport.isResponse(message)) {
          requests.answer(message);
        } else if (message.has("jsonrpc")) {
          news.accept(message);
        } else {
          keep(line + "\n");
        }
      }
    } catch (IOException e) {
      requests.failAll(e);
    }
    // A server that can no longer answer is of no use, even if it runs on.
    close();
  }

  private void readErrors() {
    try (Reader errors = new InputStreamReader(process.getErrorStream(), UTF_8)) {
      char[] buffer = new char[KEPT_CHARACTERS];
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        keep(new String(buffer, 0, count));
      }
    } catch (IOException e) {
      requests.failAll(e);
    }
  }

  private synchronized void keep(String text) {
    lastWords.append(text);
    int excess = lastWords.length() - KEPT_CHARACTERS;
    if (excess > 0) {
      // Drop whole lines, because the remaining half of a secret would not be masked.
      int lineEnd = lastWords.indexOf("\n", excess);
      lastWords.delete(0, lineEnd < 0 ? lastWords.length() : lineEnd + 1);
    }
  }

  @Override
  public synchronized String lastWords() {
    String text = lastWords.toString().strip();
    return text.isEmpty() ? "" : "\nIt last printed:\n" + text;
  }

  private void reportExit(List<Thread> readers) {
    try {
      int code = process.waitFor();
      for (Thread reader : readers) {
        // Wait only so long, because a child of the server may hold the pipe open for ever.
        reader.join(GRACE_MILLIS);
      }
      requests.failAll(new IOException("it exited with code " + code));
    } catch (InterruptedException e) {
      requests.failAll(new IOException(e));
    }
  }
}
