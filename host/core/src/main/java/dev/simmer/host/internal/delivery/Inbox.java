package dev.simmer.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.PendingEvent;
import dev.simmer.host.internal.concurrent.Token;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.settings.HostSettings.Notify;
import dev.simmer.sdk.Attachment;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session's events, and the one place that knows which of them the model has seen.
 *
 * <p>An event is first <em>expected</em>, since the model may read a job's ending while the event
 * for it is still being written. It is then <em>posted</em> to the store, and is <em>offered</em>
 * once the store lists it. Whatever shows it to the model, a wake or a call's result, holds a
 * {@link Receipt}, and the event is <em>seen</em> when that is acknowledged.
 *
 * <p>No method waits for the store, except {@link #load}, which runs on the store's queue.
 */
public final class Inbox {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

  /** How many events are read from the store at a time. */
  private static final int PAGE = 100;

  /** How many events and writes may wait before the session takes no new job. */
  private static final int CAPACITY = 2000;

  /** Puts an event in the store, with the row of its job. It runs on the store's queue. */
  @FunctionalInterface
  public interface Write {
    /**
     * Returns false if the job is another host's by now, so that the event is void.
     *
     * @param event null if the model has had the news meanwhile
     */
    boolean store(@Nullable Event event);
  }

  private final String sessionId;
  private final InboxStore store;
  private final Supplier<InboxStore.Hold> hold;
  private final StoreQueue queue;
  private final Supplier<HostSettings> settings;
  private final Runnable onChange;

  @GuardedBy("this")
  private final Map<String, InboxEntry> entries = new HashMap<>();

  private final Multiset<String> heldJobs = ConcurrentHashMultiset.create();

  @GuardedBy("this")
  private long places;

  @GuardedBy("this")
  private boolean moreInStore;

  /** {@code onChange} runs, under no lock of the inbox, when an event may be on offer again. */
  public Inbox(
      String sessionId,
      InboxStore store,
      Supplier<InboxStore.Hold> hold,
      StoreQueue queue,
      Supplier<HostSettings> settings,
      Runnable onChange) {
    this.sessionId = sessionId;
    this.store = store;
    this.hold = hold;
    this.queue = queue;
    this.settings = settings;
    this.onChange = onChange;
  }

  /** The same on every host, so that whichever reports or withdraws an ending means one event. */
  public static String endingId(String jobId) {
    return jobId + ":ended";
  }

  /** Random, since a job that is restored from the store cannot know which ids it has used. */
  public static String newId(String jobId) {
    return jobId + ":" + UUID.randomUUID();
  }

  public synchronized void expectEnding(String jobId) {
    entry(endingId(jobId), jobId, false);
  }

  /** Returns the id for the event that will show the prompt at which a job now stands. */
  public synchronized String expectPrompt(String jobId) {
    return entry(newId(jobId), jobId, true).id;
  }

  public synchronized void withdrawPrompt(String jobId) {
    markSeen(entriesOf(jobId).filter(entry -> entry.prompt).toList());
  }

  /** Forgets an ending that was expected, unless an event has come for it. */
  public synchronized void stopExpectingEnding(String jobId) {
    entries.computeIfPresent(endingId(jobId), (id, entry) -> entry.event == null ? null : entry);
  }

  /** Posts an ending, and tells whether the first try to store it succeeded. */
  public synchronized CompletableFuture<Boolean> postEnding(Event event, Write write) {
    withdrawPrompt(event.jobId());
    return post(entry(event.id(), event.jobId(), false), event, write);
  }

  /** Posts any event but an ending. A prompt that is no longer expected is dropped. */
  public synchronized void post(Event event, Write write) {
    boolean prompt = event.type().equals(Event.JOB_NEEDS_INPUT);
    if (!prompt || entries.containsKey(event.id())) {
      var unused = post(entry(event.id(), event.jobId(), prompt), event, write);
    }
  }

  /** Posts an event in the name of the session's holder, for a job that need not be this host's. */
  public void post(Event event) {
    post(
        event,
        wanted -> {
          Optional.ofNullable(wanted).ifPresent(hold.get()::append);
          return true;
        });
  }

  /** Reads the oldest events that wait in the store, and offers them. */
  public void load() {
    int limit = PAGE + (int) count(entry -> entry.seen || entry.isSetAside());
    List<PendingEvent> pending;
    try {
      pending = store.pending(sessionId, limit);
    } catch (RuntimeException e) {
      offerStored();
      throw e;
    }
    merge(pending, pending.size() >= limit);
  }

  /** Offers nobody these jobs' events until the token is closed. */
  public Token holdBack(List<String> jobIds) {
    heldJobs.addAll(jobIds);
    return new Token(() -> jobIds.forEach(heldJobs::remove)).and(new Token(onChange));
  }

  public Receipt newReceipt() {
    return new Receipt(this, queue, onChange);
  }

  /** Returns whether the job has an event that the model has not had and is not being given. */
  public synchronized boolean hasNewsOf(String jobId) {
    return entriesOf(jobId).anyMatch(InboxEntry::isNews);
  }

  /** Like {@link #hasNewsOf}, but leaves out the events that are only expected. */
  public synchronized boolean hasWaitingEventOf(String jobId) {
    return entriesOf(jobId).anyMatch(entry -> entry.event != null && entry.isNews());
  }

  /** Returns the attachments of the job's events that are still waiting. */
  public synchronized List<Attachment> attachmentsOf(String jobId) {
    return entriesOf(jobId)
        .map(entry -> entry.event)
        .filter(Objects::nonNull)
        .flatMap(event -> event.attachments().stream())
        .toList();
  }

  /**
   * Returns the jobs with an unseen event, be it posted or, if {@code awaited} agrees, expected.
   */
  public synchronized Set<String> jobsWithUnseenEvents(Predicate<String> awaited) {
    return entries.values().stream()
        .filter(entry -> !entry.seen && !entry.isSetAside())
        .filter(entry -> entry.event != null || awaited.test(entry.jobId))
        .map(entry -> entry.jobId)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Returns whether an unseen event has been posted, or is about to be for a prompt. */
  public synchronized boolean hasUnseenEvents() {
    return count(
            entry -> !entry.seen && !entry.isSetAside() && (entry.event != null || entry.prompt))
        > 0;
  }

  public synchronized boolean hasUnseenPrompt(String jobId) {
    return entriesOf(jobId).anyMatch(entry -> entry.prompt && entry.isNews());
  }

  public synchronized boolean isFull() {
    return entries.size() + queue.unwritten() >= CAPACITY;
  }

  public synchronized List<Event> setAside() {
    return inLine(InboxEntry::isSetAside).map(entry -> requireNonNull(entry.event)).toList();
  }

  /**
   * Takes the events that are on offer, as many as fit in a message.
   *
   * @param retries whether those that have made a turn fail are wanted too
   */
  synchronized Optional<Offer> take(boolean retries) {
    List<InboxEntry> due =
        inLine(entry -> entry.isNews() && !entry.isSetAside() && !heldJobs.contains(entry.jobId))
            .filter(entry -> retries || entry.failures == 0)
            .toList();
    if (due.isEmpty()) {
      return Optional.empty();
    }
    // An event that keeps failing goes last and alone, so that it takes no other down with it.
    int maxChars = settings.get().limits().resultChars();
    List<InboxEntry> sound =
        due.stream()
            .filter(entry -> !entry.isShortened())
            .limit(EventMessage.capacity(maxChars))
            .toList();
    List<InboxEntry> taken = sound.isEmpty() ? due.subList(0, 1) : sound;
    Receipt receipt = newReceipt();
    receipt.show(taken);
    List<Event> events = taken.stream().map(entry -> requireNonNull(entry.event)).toList();
    return Optional.of(new Offer(events, sound.isEmpty(), maxChars, receipt));
  }

  /** Counts failed tries against the events that a receipt shows. */
  synchronized void countFailures(Receipt receipt, int tries) {
    for (InboxEntry entry : receipt.shown()) {
      entry.failures += tries;
      entry.lastChance = false;
      int failures = entry.failures;
      InboxStore.Hold held = hold.get();
      queue.writeBehind(() -> held.recordFailures(entry.id, failures));
      if (entry.isSetAside()) {
        LOG.error(
            "Set the event {} of session {} aside, as every turn with it failed. Its job can still be read.",
            entry.id,
            sessionId);
      }
    }
  }

  /** A turn has succeeded, so an outage may be over: each event that was set aside gets one try. */
  synchronized void giveLastChance() {
    for (InboxEntry entry : entries.values()) {
      entry.lastChance = entry.failures == PendingEvent.FAILURES_BEFORE_SETTING_ASIDE;
    }
  }

  synchronized Stream<InboxEntry> entriesOf(String jobId) {
    return entries.values().stream().filter(entry -> entry.jobId.equals(jobId)).toList().stream();
  }

  /** Returns those of the entries that had not been seen before. */
  synchronized List<InboxEntry> markSeen(Collection<InboxEntry> shown) {
    List<InboxEntry> fresh = shown.stream().filter(entry -> !entry.seen).toList();
    fresh.forEach(entry -> entry.seen = true);
    // An expected ending stays, so that its event is known to be unwanted when it comes.
    fresh.stream()
        .filter(entry -> entry.prompt && entry.event == null)
        .map(entry -> entry.id)
        .forEach(this::forget);
    acknowledge(
        fresh.stream().filter(entry -> entry.event != null).map(entry -> entry.id).toList());
    return fresh;
  }

  /**
   * Undoes {@link #markSeen}. The store never takes an acknowledged id again, so a copy goes in.
   */
  void offerAgain(InboxEntry entry) {
    Event old = entry.event;
    if (old == null) {
      entry.seen = false;
    } else if (!entry.prompt) {
      post(
          Event.of(
                  newId(old.jobId()), sessionId, old.jobId(), old.type(), old.text(), old.payload())
              .withAttachments(old.attachments()));
    }
  }

  @GuardedBy("this")
  private CompletableFuture<Boolean> post(InboxEntry entry, Event event, Write write) {
    entry.event = event;
    if (entry.seen || settings.get().notifyMode() == Notify.OFF) {
      entry.seen = true;
      entries.remove(entry.id);
    }
    return queue.write(
        () -> {
          boolean accepted = write.store(isUnseen(entry) ? event : null);
          synchronized (this) {
            entry.stored = true;
            if (!accepted) {
              entries.remove(entry.id, entry);
            }
          }
          queue.refreshSoon();
        });
  }

  private synchronized void forget(String eventId) {
    entries.remove(eventId);
  }

  private synchronized boolean isUnseen(InboxEntry entry) {
    return !entry.seen;
  }

  private void acknowledge(List<String> ids) {
    if (ids.isEmpty()) {
      return;
    }
    InboxStore.Hold held = hold.get();
    queue.writeBehind(
        () -> {
          held.acknowledge(ids);
          synchronized (this) {
            ids.forEach(this::forget);
            if (moreInStore) {
              queue.refreshSoon();
            }
          }
        });
  }

  private synchronized void merge(List<PendingEvent> pending, boolean more) {
    moreInStore = more;
    Set<InboxEntry> listed = new HashSet<>();
    for (PendingEvent stored : pending) {
      Event event = stored.event();
      InboxEntry entry =
          entry(event.id(), event.jobId(), event.type().equals(Event.JOB_NEEDS_INPUT));
      if (entry.seen && entry.event == null) {
        acknowledge(List.of(entry.id));
      }
      entry.event = requireNonNullElse(entry.event, event);
      entry.failures = Math.max(entry.failures, stored.failures());
      entry.stored = true;
      offer(entry);
      listed.add(entry);
    }
    if (!more) {
      // Another holder has delivered these.
      entries.values().removeIf(entry -> entry.stored && entry.isNews() && !listed.contains(entry));
    }
  }

  private synchronized void offerStored() {
    for (InboxEntry entry : entries.values()) {
      if (entry.stored) {
        offer(entry);
      }
    }
  }

  @GuardedBy("this")
  private void offer(InboxEntry entry) {
    if (entry.place == 0) {
      entry.place = ++places;
    }
  }

  @GuardedBy("this")
  private Stream<InboxEntry> inLine(Predicate<InboxEntry> which) {
    return entries.values().stream()
        .filter(entry -> entry.place > 0)
        .filter(which)
        .sorted(Comparator.comparingLong(entry -> entry.place));
  }

  private synchronized long count(Predicate<InboxEntry> which) {
    return entries.values().stream().filter(which).count();
  }

  @GuardedBy("this")
  private InboxEntry entry(String id, String jobId, boolean prompt) {
    return entries.computeIfAbsent(id, unused -> new InboxEntry(id, jobId, prompt));
  }
}
