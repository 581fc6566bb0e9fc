package dev.simmer.host;

import com.google.common.collect.Maps;
import com.google.common.reflect.Reflection;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.MemoryStore;
import dev.simmer.host.time.HostClock;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A store in memory, each of whose methods a test can make fail or hang. */
final class FaultyStore {
  private static final Set<String> NEED_NO_DATABASE =
      Set.of("hostName", "logDirectory", "files", "epoch", "close", "watch", "watchRecovery");

  private final HostClock clock;
  final MemoryStore memory;
  final List<String> operations = new CopyOnWriteArrayList<>();
  final InboxStore store;

  private final CompletableFuture<Void> answering = new CompletableFuture<>();
  private volatile Map<String, RuntimeException> failures = Map.of();
  private volatile boolean hanging;
  private volatile InboxStore server;

  FaultyStore(HostClock clock) {
    this(clock, new MemoryStore(clock));
  }

  FaultyStore(HostClock clock, MemoryStore memory) {
    this.clock = clock;
    this.memory = memory;
    server = memory;
    store = faulty(InboxStore.class, () -> server);
  }

  private <T> T faulty(Class<T> type, Supplier<T> real) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          boolean ending =
              arguments != null && arguments[0] instanceof JobRecord row && row.ending() != null;
          String name = ending ? "ending" : method.getName();
          if (!NEED_NO_DATABASE.contains(name)) {
            disturb(name);
          }
          try {
            Object result = method.invoke(real.get(), arguments);
            return result instanceof InboxStore.Hold hold
                ? faulty(InboxStore.Hold.class, () -> hold)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private void disturb(String operation) throws InterruptedException {
    operations.add(operation);
    if (hanging) {
      clock.await(answering);
    }
    RuntimeException failure = failures.getOrDefault(operation, failures.get("*"));
    if (failure != null) {
      throw failure;
    }
  }

  /** {@code *} stands for every method, and {@code ending} for a write that ends a job. */
  void fail(RuntimeException failure, String... methods) {
    failures = Maps.toMap(List.of(methods), method -> failure);
  }

  /** Sends every later request to {@code standby}. */
  void useUnawares(InboxStore standby) {
    server = standby;
  }

  /** Moves to {@code standby}, and tells the host that the store is back. */
  void failOver(InboxStore standby) {
    useUnawares(standby);
    memory.setGone(false);
  }

  void hang() {
    hanging = true;
  }

  void recover() {
    failures = Map.of();
    answering.complete(null);
  }
}
