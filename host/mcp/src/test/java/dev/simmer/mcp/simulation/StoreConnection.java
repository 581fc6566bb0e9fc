package dev.simmer.mcp.simulation;

import static dev.simmer.mcp.simulation.SharedStore.SESSION;
import static java.time.Duration.ofSeconds;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.InboxStore.Hold;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.mcp.simulation.SharedStore.Health;
import dev.simmer.mcp.simulation.SharedStore.Server;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One host's way to the shared store. Each request may fail or hang, and news comes later than the
 * write that it tells of, and only while the host can hear it.
 */
final class StoreConnection {
  private static final Set<String> WRITES = Set.of("write", "claim", "request", "addToCounters");
  private static final Duration LOCK_GRACE = ofSeconds(2);
  private static final Duration LONGEST_SILENCE = ofSeconds(25);

  private final SharedStore store;
  private final Machine machine;
  private final Scheduler scheduler;
  private final History history;
  private final List<Runnable> watchers = new ArrayList<>();
  private final List<Runnable> mailWatchers = new ArrayList<>();
  private final List<Runnable> recoveryWatchers = new ArrayList<>();

  /** What is to be done when the store next answers. */
  private final List<Runnable> postponed = new ArrayList<>();

  private boolean lookIsDue;
  private boolean gone;

  StoreConnection(SharedStore store, Machine machine, Scheduler scheduler, History history) {
    this.store = store;
    this.machine = machine;
    this.scheduler = scheduler;
    this.history = history;
    machine.onChange(this::machineChanged);
  }

  InboxStore asStore() {
    return Reflection.newProxy(InboxStore.class, (proxy, method, values) -> answer(method, values));
  }

  void reconnect() {
    postponed.add(() -> List.copyOf(recoveryWatchers).forEach(Runnable::run));
    lookSoon();
  }

  void lookSoon() {
    if (!lookIsDue && !machine.isDead()) {
      lookIsDue = true;
      machine.run(this::look);
    }
  }

  @SuppressWarnings("unchecked") // The methods' names say what their arguments are.
  private Object answer(Method method, Object[] values) {
    Supplier<Object> read = () -> invoke(method, store.server().viewOf(machine), values);
    return switch (method.getName()) {
      case "hostName", "logDirectory", "files" -> read.get();
      case "watch" -> listen(watchers, (Runnable) values[1]);
      case "watchRecovery" -> listen(recoveryWatchers, (Runnable) values[0]);
      case "watchMail" -> watchMail((Consumer<String>) values[0]);
      case "hold" -> hold((Consumer<String>) values[1]);
      case "close" -> {
        setGone(true);
        yield null;
      }
      case "reserveJobNumbers" -> write(() -> store.write(true, at -> call(method, at, values)));
      default -> {
        if (WRITES.contains(method.getName())) {
          yield write(() -> writeRow(method, values));
        }
        reach(false);
        Object answer = read.get();
        scheduler.maybeYield();
        yield answer;
      }
    };
  }

  private Object writeRow(Method method, Object[] values) {
    if (!(method.getName().equals("write") && values[0] instanceof JobRecord job)) {
      store.announceChange();
      return store.write(false, at -> call(method, at, values));
    }
    Optional<JobRecord> before = store.server().data.job(job.ref());
    Object accepted = store.write(false, at -> call(method, at, values));
    if (before.filter(row -> !row.claim().host().equals(machine.name)).isPresent()
        && !before.equals(store.server().data.job(job.ref()))
        && !history.failedOverSince(Duration.ZERO)) {
      history.fault("a displaced host changed a job: " + job.ref());
    }
    if (accepted.equals(true) && job.state() == JobState.RUNNING) {
      history
          .workOf(job.ref().jobId())
          .ifPresent(work -> work.setToRun = history.sighting(machine));
    }
    String verb = accepted.equals(true) ? " writes " : " may not write ";
    history.note(
        machine.name
            + verb
            + job.ref().jobId()
            + " as "
            + job.state()
            + " at epoch "
            + job.claim().epoch());
    // A host is not told of its own write unless that is news.
    boolean isNews = values[1] != null || job.state() == JobState.ENDED || job.claim().vacant();
    if (accepted.equals(true)) {
      store.announceChangeExceptTo(isNews ? null : this);
    }
    return accepted;
  }

  private Hold hold(Consumer<String> onDisplaced) {
    reach(true);
    class Held {
      boolean displaced;

      void displace(String otherHost) {
        if (!displaced) {
          displaced = true;
          postponed.add(() -> onDisplaced.accept(otherHost));
          lookSoon();
        }
      }
    }
    Held held = new Held();
    store.write(true, at -> at.holds.put(held, at.viewOf(machine).hold(SESSION, held::displace)));
    return Reflection.newProxy(
        Hold.class,
        (proxy, method, values) ->
            switch (method.getName()) {
              case "epoch" -> store.server().holds.get(held).epoch();
              case "close" -> {
                held.displaced = true;
                Runnable release = () -> writeAsHolder(held, method, values);
                if (machine.survivesAStep() && canReach(true)) {
                  release.run();
                } else {
                  postponed.add(release);
                }
                yield null;
              }
              default -> write(() -> writeAsHolder(held, method, values));
            });
  }

  private Object writeAsHolder(Object held, Method method, Object[] values) {
    var holds = store.server().holds;
    boolean isLatest =
        holds.values().stream().allMatch(it -> it.epoch() <= holds.get(held).epoch());
    List<?> before = store.pending();
    store.write(method.getName().equals("close"), at -> invoke(method, at.holds.get(held), values));
    if (!isLatest && !before.equals(store.pending())) {
      history.fault("a displaced host changed the events: " + machine.name);
    }
    store.announceChange();
    return null;
  }

  private Object write(Supplier<Object> write) {
    reach(true);
    Object answer = write.get();
    failUnless(
        machine.survivesAStep()
            && machine.isConnected()
            && store.health() != Health.LOSES_ANSWERS_TO_WRITES);
    return answer;
  }

  private void reach(boolean toWrite) {
    store.awaitWhileHung();
    failUnless(machine.survivesAStep() && canReach(toWrite));
  }

  private boolean canReach(boolean toWrite) {
    return machine.isConnected()
        && store.health() != Health.DOWN
        && store.health() != Health.HUNG
        && !(toWrite && store.health() == Health.REFUSES_WRITES);
  }

  private Runnable watchMail(Consumer<String> listener) {
    lookSoon();
    return listen(mailWatchers, () -> store.server().data.watchMail(listener).run());
  }

  private void look() {
    lookIsDue = false;
    if (canReach(true)) {
      List<Runnable> due = List.copyOf(postponed);
      postponed.clear();
      due.forEach(Runnable::run);
    }
    if (canReach(false)) {
      List.copyOf(watchers).forEach(Runnable::run);
      List.copyOf(mailWatchers).forEach(Runnable::run);
    }
  }

  private void machineChanged() {
    if (!machine.isConnected()) {
      scheduler.schedule(LOCK_GRACE, () -> setGone(gone || !machine.isConnected()));
    } else if (machine.isFrozen()) {
      scheduler.schedule(LONGEST_SILENCE, () -> setGone(gone || machine.isFrozen()));
    } else {
      setGone(false);
      reconnect();
    }
  }

  private void setGone(boolean isGone) {
    if (gone != isGone) {
      gone = isGone;
      history.note(machine.name + (isGone ? " counts as gone" : " is back"));
      store.write(
          true,
          at -> {
            at.viewOf(machine).setGone(isGone);
            return null;
          });
      store.announceChange();
    }
  }

  private Object call(Method method, Server at, Object[] values) {
    return invoke(method, at.viewOf(machine), values);
  }

  private static Runnable listen(List<Runnable> listeners, Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  private static Object invoke(Method method, Object target, Object[] values) {
    try {
      return method.invoke(target, values);
    } catch (ReflectiveOperationException e) {
      Throwables.throwIfUnchecked(e.getCause());
      throw new LinkageError(method.getName(), e);
    }
  }

  private static void failUnless(boolean working) {
    if (!working) {
      throw new StoreException("The store fails, on purpose.");
    }
  }
}
