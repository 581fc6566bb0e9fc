package dev.simmer.terminal.internal.remote;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a connection to one remote for as long as it is in use, for all of its commands together.
 * After a drop it reconnects, and repeats every request that has had no answer. Listeners and
 * futures are never called under its lock.
 */
final class Link {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  private static final Duration PING_INTERVAL = Duration.ofSeconds(2);
  private static final Duration LONGEST_SILENCE = FarScripts.LEASE.dividedBy(2);
  private static final int IDLE_MILLIS = 60_000;
  private static final int MAX_PAUSE_MILLIS = 3000;

  /** The number of a request whose answer nobody awaits. */
  private static final int UNNUMBERED = 0;

  private final Dialer dialer;
  private final Duration patience;
  private final Consumer<Link> onRest;

  @GuardedBy("this")
  private final Map<Long, Pending> pending = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Map<String, Listener> listeners = new HashMap<>();

  /** Keepers that wait for a command, by their kind. They end soon after their connection. */
  @GuardedBy("this")
  private final Map<String, Claim> spares = new HashMap<>();

  /** The spares of earlier connections. A relay that was killed may have left one half made. */
  @GuardedBy("this")
  private final Set<Claim> sparesToClear = new HashSet<>();

  /** The outcome of the present attempt to connect, or of the next one. */
  @GuardedBy("this")
  private CompletableFuture<FarSide> attempt = new CompletableFuture<>();

  @GuardedBy("this")
  private @Nullable Connection connection;

  @GuardedBy("this")
  private boolean running;

  @GuardedBy("this")
  private boolean awaited;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private long lastNumber = UNNUMBERED;

  @GuardedBy("this")
  private long usedAt;

  private volatile String lastRelay = "";

  /** Starts {@link FarScripts#PROGRAM} on the remote. */
  @FunctionalInterface
  interface Dialer {
    Process dial() throws IOException;
  }

  /** Hears of one command. */
  interface Listener {
    Claim claim();

    /** Takes a {@code state} or {@code news} line. */
    void told(List<String> words);

    void lost(String reason);
  }

  private record Pending(Request request, CompletableFuture<List<String>> answer) {}

  /**
   * @param patience how long the far side keeps a command that no host holds
   * @param onRest hears that the link has neither a connection nor a use for one
   */
  Link(Dialer dialer, Duration patience, Consumer<Link> onRest) {
    this.dialer = dialer;
    this.patience = patience;
    this.onRest = onRest;
  }

  Duration patience() {
    return patience;
  }

  /** Waits for a connection, or for one attempt at it to fail. */
  FarSide connect() throws IOException, InterruptedException {
    CompletableFuture<FarSide> outcome;
    synchronized (this) {
      use();
      awaited = !attempt.isDone();
      outcome = attempt;
      notifyAll();
    }
    try {
      return outcome.get();
    } catch (ExecutionException e) {
      throw new IOException("the remote cannot be reached: " + reason(e.getCause()), e);
    }
  }

  synchronized boolean isConnected() {
    return connection != null;
  }

  /** Asks {@code first}, and then holds the command until {@link #forget}. */
  synchronized CompletableFuture<List<String>> listen(Listener listener, Request first)
      throws IOException {
    use();
    listeners.put(listener.claim().id(), listener);
    return ask(first);
  }

  /** Returns the words of the answer, or an {@link IOException} if the command is lost first. */
  synchronized CompletableFuture<List<String>> ask(Request request) {
    if (listenerOf(request.claim()) == null) {
      return CompletableFuture.failedFuture(new IOException("the command is closed"));
    }
    Pending asked = new Pending(request, new CompletableFuture<>());
    pending.put(++lastNumber, asked);
    if (connection != null) {
      connection.send(request.encode(lastNumber));
    }
    return asked.answer();
  }

  /** Stops holding a command and fails its requests, but still delivers {@code last}. */
  void forget(Request last) {
    List<Pending> dropped;
    synchronized (this) {
      dropped = removePending(last.claim());
      var unused = ask(last);
      listeners.remove(last.claim().id(), listenerOf(last.claim()));
    }
    fail(dropped, "the command is closed");
  }

  /** Returns a claim to a keeper that is already waiting, or else to a new one. */
  synchronized Claim takeSpare(String kind) {
    Claim spare = spares.remove(kind);
    return spare == null ? Claim.toNewCommand() : spare;
  }

  /** Starts a keeper for the next command, because that takes longer than a short command does. */
  synchronized void prepareSpare(String kind) {
    if (connection != null && !spares.containsKey(kind)) {
      Claim spare = Claim.toNewCommand();
      spares.put(kind, spare);
      connection.send(Request.of("prepare", spare, kind).encode(UNNUMBERED));
    }
  }

  @GuardedBy("this")
  private void use() throws IOException {
    if (closed) {
      throw new IOException("the host is closing.");
    }
    usedAt = Threads.nowMillis();
    if (!running) {
      Threads.start("remote", this::run);
      running = true;
    }
  }

  private void run() {
    long reachedAt = Threads.nowMillis();
    int pause = 0;
    while (awaitNeed(pause)) {
      long dialedAt = Threads.nowMillis();
      try (Connection opened = new Connection(dialer.dial(), this::receive)) {
        connected(opened, opened.open(lastRelay));
        try {
          while (ping(opened)) {
            opened.watch(PING_INTERVAL, LONGEST_SILENCE);
          }
        } finally {
          reachedAt = Threads.nowMillis();
          pause = reachedAt - dialedAt > 1000 ? 0 : Math.min(pause + 50, 1000);
          disconnected();
        }
      } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
        boolean wasConnected = reachedAt > dialedAt;
        if (wasConnected) {
          LOG.info("The connection to a remote has dropped: {}", reason(e));
          continue;
        }
        pause = Math.min(2 * pause + 100, MAX_PAUSE_MILLIS);
        failAttempt(e);
        long outage = Threads.nowMillis() - reachedAt;
        if (outage > patience.plus(FarScripts.LEASE).toMillis()) {
          giveUp("The remote could not be reached for " + outage / 1000 + " s: " + reason(e));
        }
      }
    }
    onRest.accept(this);
  }

  /** Pauses unless a new command is waiting, and returns whether a connection is still needed. */
  private synchronized boolean awaitNeed(int pause) {
    waitUntil(Threads.nowMillis() + pause, this::hasNoReasonToPause);
    running = !closed && (awaited || isBusy());
    if (closed) {
      attempt.completeExceptionally(new IOException("the host is closing."));
    }
    return running;
  }

  private synchronized boolean hasNoReasonToPause() {
    return closed || awaited || !isBusy();
  }

  private synchronized boolean isBusy() {
    return !pending.isEmpty() || !listeners.isEmpty();
  }

  private synchronized void connected(Connection opened, FarSide far) {
    lastRelay = far.relay();
    connection = opened;
    awaited = false;
    pending.forEach((number, asked) -> opened.send(asked.request().encode(number)));
    attempt.complete(far);
  }

  /** Renews the lease of each command, and returns false if the connection is no longer needed. */
  private synchronized boolean ping(Connection opened) {
    usedAt = isBusy() ? Threads.nowMillis() : usedAt;
    if (closed || Threads.nowMillis() - usedAt > IDLE_MILLIS) {
      dismissSpares(opened);
      disconnected();
      return false;
    }
    opened.send(Request.PING.encode(UNNUMBERED));
    closeKeepers(opened, sparesToClear);
    for (Listener listener : listeners.values()) {
      opened.send(Request.of("hold", listener.claim(), "").encode(UNNUMBERED));
    }
    return true;
  }

  /** Ends the spares now. Left alone, they would wait a few seconds for the host to reconnect. */
  private synchronized void dismissSpares(Connection ending) {
    closeKeepers(ending, spares.values());
    closeKeepers(ending, sparesToClear);
  }

  private static void closeKeepers(Connection through, Collection<Claim> claims) {
    claims.forEach(claim -> through.send(Request.of("close", claim, "").encode(UNNUMBERED)));
  }

  private synchronized void disconnected() {
    if (connection != null) {
      connection = null;
      attempt = new CompletableFuture<>();
      sparesToClear.addAll(spares.values());
      spares.clear();
    }
  }

  private synchronized void failAttempt(Throwable failure) {
    attempt.completeExceptionally(failure);
    attempt = new CompletableFuture<>();
    awaited = false;
  }

  private void receive(List<String> words) {
    switch (words.get(0)) {
      case "reply" -> answer(Long.parseLong(words.get(1)), words.subList(2, words.size()));
      case "gone" -> gone(new Claim(words.get(1), words.get(2)));
      default -> {
        Listener listener;
        synchronized (this) {
          listener = listeners.get(words.get(1));
        }
        if (listener != null) {
          listener.told(words);
        }
      }
    }
  }

  private void answer(long number, List<String> words) {
    Pending asked;
    synchronized (this) {
      asked = pending.remove(number);
      notifyAll();
    }
    if (asked != null) {
      asked.answer().complete(words);
    }
  }

  private void gone(Claim claim) {
    Listener listener;
    List<Pending> dropped;
    synchronized (this) {
      listener = listenerOf(claim) == null ? null : listeners.remove(claim.id());
      dropped = removePending(claim);
      sparesToClear.remove(claim);
    }
    String reason =
        "The remote no longer has the command. It went without a host for too long, its keeper was"
            + " killed, or the remote was restarted.";
    if (listener != null) {
      listener.lost(reason);
    }
    fail(dropped, reason);
  }

  private void giveUp(String reason) {
    List<Listener> all;
    List<Pending> dropped;
    synchronized (this) {
      all = List.copyOf(listeners.values());
      dropped = List.copyOf(pending.values());
      listeners.clear();
      pending.clear();
    }
    all.forEach(listener -> listener.lost(reason + "\nThe remote kills such a command itself."));
    fail(dropped, reason);
  }

  /** A session that is released and opened again has two claims to one command for a moment. */
  @GuardedBy("this")
  private @Nullable Listener listenerOf(Claim claim) {
    Listener listener = listeners.get(claim.id());
    return listener != null && listener.claim().equals(claim) ? listener : null;
  }

  @GuardedBy("this")
  private List<Pending> removePending(Claim claim) {
    List<Pending> removed = new ArrayList<>();
    pending.values().removeIf(each -> each.request().claim().equals(claim) && removed.add(each));
    notifyAll();
    return removed;
  }

  private static void fail(List<Pending> requests, String reason) {
    requests.forEach(asked -> asked.answer().completeExceptionally(new IOException(reason)));
  }

  private static String reason(@Nullable Throwable failure) {
    String message = failure == null ? null : failure.getMessage();
    return Objects.requireNonNullElse(message, String.valueOf(failure));
  }

  /** Gives the last requests a moment to arrive, so that a JVM which exits next leaves nothing. */
  void close(long deadline) {
    Connection last;
    synchronized (this) {
      waitUntil(deadline, () -> !isBusy());
      closed = true;
      last = connection;
      notifyAll();
    }
    if (last != null) {
      dismissSpares(last);
      last.close();
    }
  }

  private synchronized void waitUntil(long deadline, BooleanSupplier over) {
    try {
      for (long left; !over.getAsBoolean() && (left = deadline - Threads.nowMillis()) > 0; ) {
        wait(left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
