package dev.simmer.mcp.internal.companion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.EventBatch;
import dev.simmer.host.Session;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The socket on which {@code simmer await} waits for news, in a directory that only this user can
 * enter.
 *
 * <p>A waiter sends {@code h} to wait while a hook should hold the application, or {@code a} to
 * wait while any news may come. It gets one batch of events, one line that renews the cache, or
 * nothing, and confirms with one more byte. A batch that is not confirmed is offered again.
 */
final class WaiterSocket implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WaiterSocket.class);
  private static final long POLL_MILLIS = 50;

  /** {@code line} completes if the model is to be woken although there is no news. */
  private record Waiter(Debt least, CompletableFuture<String> line) {}

  private final Session session;
  private final Supplier<Debt> debt;
  private final ModelActivity model;
  private final Path directory = Files.createTempDirectory("simmer");
  private final Path path = directory.resolve("s");
  private final ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  /** Each turn's end brings a new waiter, which replaces the last so that they do not pile up. */
  private final AtomicReference<@Nullable Waiter> current = new AtomicReference<>();

  WaiterSocket(Session session, Supplier<Debt> debt, ModelActivity model) throws IOException {
    this.model = model;
    this.session = session;
    this.debt = debt;
    directory.toFile().deleteOnExit();
    path.toFile().deleteOnExit();
    try {
      socket.bind(UnixDomainSocketAddress.of(path));
    } catch (IOException e) {
      close();
      throw e;
    }
    inBackground(this::acceptAll);
  }

  Path path() {
    return path;
  }

  /** Has the waiter wake the model with {@code line}, and returns whether there is a waiter. */
  boolean wake(String line) {
    Waiter waiter = current.get();
    return waiter != null && waiter.line().complete(line);
  }

  /** Sends away a waiter that believes it is holding the application, which has gone on. */
  void dismissHolder() {
    current.updateAndGet(waiter -> waiter != null && waiter.least() == Debt.HELD ? null : waiter);
  }

  @Override
  public void close() throws IOException {
    current.set(null);
    socket.close();
    Files.deleteIfExists(path);
    Files.deleteIfExists(directory);
  }

  private void acceptAll() {
    try {
      while (true) {
        SocketChannel channel = socket.accept();
        inBackground(() -> serve(channel));
      }
    } catch (IOException closed) {
      LOG.debug("No more waiters are accepted", closed);
    }
  }

  private void serve(SocketChannel channel) {
    try (channel) {
      boolean all = Channels.newInputStream(channel).read() == 'a';
      Waiter waiter = new Waiter(all ? Debt.OPEN_ENDED : Debt.HELD, new CompletableFuture<>());
      current.set(waiter);
      model.waits();
      try {
        serve(waiter, channel);
      } finally {
        current.compareAndSet(waiter, null);
      }
    } catch (IOException | InterruptedException e) {
      LOG.debug("A waiter has gone", e);
    }
  }

  private void serve(Waiter waiter, SocketChannel channel)
      throws IOException, InterruptedException {
    while (waiter.equals(current.get()) && debt.get().compareTo(waiter.least()) >= 0) {
      Optional<EventBatch> news = session.takeEvents(Duration.ZERO);
      if (news.isPresent()) {
        try (EventBatch batch = news.get()) {
          model.resumes();
          if (send(batch.message(), channel)) {
            batch.acknowledge();
          }
        }
        return;
      }
      if (waiter.line().isDone()) {
        send(waiter.line().join(), channel);
        return;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Returns whether the waiter has confirmed the text. */
  private static boolean send(String text, SocketChannel channel) throws IOException {
    Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
    channel.shutdownOutput();
    return Channels.newInputStream(channel).read() >= 0;
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "simmer-await");
    thread.setDaemon(true);
    thread.start();
  }
}
