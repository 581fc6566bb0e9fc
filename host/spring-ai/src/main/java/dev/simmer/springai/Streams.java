package dev.simmer.springai;

import dev.simmer.host.time.HostClock;
import io.micrometer.observation.Observation;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Gives streams the threads that they need, so that no conversation waits for another. */
final class Streams {
  private static final String POOL_SIZE_PROPERTY = "reactor.schedulers.defaultBoundedElasticSize";
  private static final int MOST_THREADS = 10_000;
  private static final int FIRST_JDK_WITHOUT_PINNING = 24;
  private static final AtomicBoolean POOL_CHECKED = new AtomicBoolean();

  /** Gives each task a thread, which is a virtual one where the JDK has those. */
  static final Scheduler OWN_THREADS = Schedulers.fromExecutor(HostClock.system()::executeLightly);

  private Streams() {}

  /** As {@link #OWN_THREADS}, within the observation that {@code context} holds. */
  static Scheduler ownThreadsWithin(ContextView context) {
    Observation parent = observationOf(context);
    return Schedulers.fromExecutor(task -> OWN_THREADS.schedule(() -> parent.scoped(task)));
  }

  /** Returns what {@code work} emits on a thread of its own, which a cancellation interrupts. */
  static <T> Flux<T> onOwnThread(Consumer<FluxSink<T>> work) {
    return Flux.create(
        sink -> {
          FutureTask<Boolean> task = new FutureTask<>(() -> run(work, sink), true);
          sink.onCancel(() -> task.cancel(true));
          HostClock.system().executeLightly(task);
        });
  }

  /**
   * Lifts the limit of ten threads for each core on Reactor's shared {@code boundedElastic}
   * scheduler, unless the application has set a limit. Spring AI's Anthropic client holds one of
   * those threads for the length of each reply, as its tool loop does for each call. Neither can be
   * given another scheduler. On JDK 24 and later the threads are virtual ones.
   */
  static void widenSharedPool() {
    if (POOL_CHECKED.getAndSet(true)
        || System.getProperty(POOL_SIZE_PROPERTY) != null
        || Schedulers.DEFAULT_BOUNDED_ELASTIC_ON_VIRTUAL_THREADS) {
      return;
    }
    // Unlike setFactory, this lets the work on the old schedulers go on.
    var unused =
        Schedulers.setFactoryWithSnapshot(
            new Schedulers.Factory() {
              @Override
              public Scheduler newBoundedElastic(
                  int threads, int queued, ThreadFactory factory, int ttlSeconds) {
                if (threads != Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE) {
                  return Schedulers.Factory.super.newBoundedElastic(
                      threads, queued, factory, ttlSeconds);
                }
                return Schedulers.Factory.super.newBoundedElastic(
                    MOST_THREADS, queued, virtualOr(factory), ttlSeconds);
              }
            });
  }

  private static ThreadFactory virtualOr(ThreadFactory platform) {
    return Runtime.version().feature() < FIRST_JDK_WITHOUT_PINNING
        ? platform
        : new VirtualThreadTaskExecutor("boundedElastic-").getVirtualThreadFactory();
  }

  private static <T> void run(Consumer<FluxSink<T>> work, FluxSink<T> sink) {
    try (Observation.Scope scope = observationOf(sink.contextView()).openScope()) {
      work.accept(sink);
      sink.complete();
    } catch (Throwable e) {
      if (!sink.isCancelled()) {
        sink.error(e);
      }
    }
  }

  private static Observation observationOf(ContextView context) {
    return context
        .<Observation>getOrEmpty(ObservationThreadLocalAccessor.KEY)
        .orElse(Observation.NOOP);
  }
}
