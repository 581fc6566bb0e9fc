package dev.simmer.boot.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.boot.ChatEvent;
import dev.simmer.boot.internal.Transcript.Change;
import dev.simmer.dialogue.Notice;
import dev.simmer.host.JobView;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.springframework.ai.chat.messages.Message;
import reactor.core.publisher.FluxSink;

/**
 * Tells a conversation's subscribers on this instance what happens in it, wherever it is held. It
 * compares the store with what it last showed, and sends the difference. So a page that stayed open
 * shows the same as one that has just loaded. Without a subscriber it reads nothing.
 *
 * <p>The store is read under the lock {@code reading}. Events are sent under this object's own,
 * which orders them, and for which a chunk never waits long. The sinks only queue them.
 */
final class Feed {
  private final Object reading = new Object();
  private final Turns turns;
  private final Supplier<List<JobView>> jobs;
  private final Runnable refreshLater;
  private final List<FluxSink<ChatEvent>> subscribers = new CopyOnWriteArrayList<>();

  @GuardedBy("reading")
  private final Transcript transcript;

  @GuardedBy("this")
  private final ShownJobs shownJobs = new ShownJobs();

  @GuardedBy("this")
  private final StringBuilder chunks = new StringBuilder();

  @GuardedBy("this")
  private Optional<StoredTurn> lastTurn = Optional.empty();

  @GuardedBy("this")
  private List<String> waiting = List.of();

  /** Whether the turn runs here, so that its chunks come directly and not as a stored draft. */
  private volatile boolean turnIsHere;

  Feed(Transcript transcript, Turns turns, Supplier<List<JobView>> jobs, Runnable refreshLater) {
    this.transcript = transcript;
    this.turns = turns;
    this.jobs = jobs;
    this.refreshLater = refreshLater;
  }

  void subscribe(FluxSink<ChatEvent> subscriber) {
    synchronized (reading) {
      readStore();
      readJobs();
      synchronized (this) {
        everything().forEach(subscriber::next);
        subscribers.add(subscriber);
      }
    }
    // What changed during the reads was passed over if there was no subscriber yet.
    refreshLater.run();
  }

  void unsubscribe(FluxSink<ChatEvent> subscriber) {
    subscribers.remove(subscriber);
  }

  boolean isWatched() {
    return !subscribers.isEmpty();
  }

  void refresh() {
    synchronized (reading) {
      if (isWatched()) {
        readStore();
      }
    }
  }

  void turnBegan() {
    turnIsHere = true;
    retract();
  }

  void turnEnded() {
    turnIsHere = false;
    memoryChanged(List.of());
  }

  /** Shows what this instance's turn has written, and the messages that it has yet to write. */
  void memoryChanged(List<Message> staged) {
    synchronized (reading) {
      transcript.stage(staged);
      try {
        refresh();
      } catch (RuntimeException e) {
        // A page is no reason to fail a turn.
        refreshLater.run();
      }
      synchronized (this) {
        if (turnIsHere || !isWatched()) {
          chunks.setLength(0);
        }
      }
    }
  }

  synchronized void chunk(String text) {
    chunks.append(text);
    publish(List.of(new ChatEvent.Chunk(text)));
  }

  /** Takes the chunks of a reply off the page, because the model will be asked again. */
  void retract() {
    synchronized (reading) {
      synchronized (this) {
        if (!chunks.isEmpty()) {
          chunks.setLength(0);
          publish(everything());
        }
      }
    }
  }

  /** Shows a notice that is not stored. The others come with their reply, from the memory. */
  synchronized void notice(Notice notice) {
    if (notice.kind() == Notice.Kind.RETRYING) {
      publish(List.of(Transcript.eventOf(notice)));
    }
  }

  void jobsChanged() {
    synchronized (reading) {
      if (isWatched()) {
        readJobs();
      }
    }
  }

  /** Passes on the progress of this instance's jobs, and decisions. It takes no query. */
  synchronized void lookAtJobs() {
    if (isWatched()) {
      publish(shownJobs.look());
    }
  }

  synchronized void close() {
    shownJobs.close();
  }

  @GuardedBy("reading")
  private void readJobs() {
    List<JobView> now = jobs.get();
    synchronized (this) {
      publish(shownJobs.update(now));
    }
  }

  @GuardedBy("reading")
  private void readStore() {
    Turns.Status status = turns.status();
    Change change = transcript.update();
    // The draft was read first, so it may be that of a reply which has been stored since.
    boolean draftIsCurrent = change.isNone();
    show(status, change);
    if (!draftIsCurrent && !draftOf(status).isEmpty()) {
      refreshLater.run();
    }
    if (change.startsOver() && status.last().isEmpty()) {
      // The conversation has been deleted, and no event takes a job off a page but this.
      readJobs();
      synchronized (this) {
        publish(everything());
      }
    }
    status
        .running()
        .filter(turn -> !turnIsHere && !turn.draftWanted())
        .ifPresent(turn -> turns.askForDraft(turn.id()));
  }

  @GuardedBy("reading")
  private synchronized void show(Turns.Status status, Change change) {
    boolean wasBusy = isBusy();
    boolean began = status.last().isPresent() && !tryOf(status.last()).equals(tryOf(lastTurn));
    List<String> waited = waiting;
    lastTurn = status.last();
    waiting = transcript.waiting(status);
    boolean replaced =
        !change.added().isEmpty() && change.added().get(0) instanceof ChatEvent.Reply;
    if (replaced && isWatched()) {
      chunks.setLength(0);
    }
    String draft = change.isNone() ? draftOf(status) : "";
    boolean chunksAreVoid = !turnIsHere && !draft.startsWith(chunks.toString());
    if (chunksAreVoid) {
      chunks.setLength(0);
    }
    if (change.startsOver() || chunksAreVoid) {
      publish(everything());
    } else {
      publishIf(began && !wasBusy, new ChatEvent.Turn(true));
      publish(change.added());
      publishIf(!waiting.equals(waited), new ChatEvent.Waiting(waiting));
      publish(began || wasBusy ? failure() : List.of());
    }
    publishIf((began || wasBusy) && !isBusy(), new ChatEvent.Turn(false));
    if (!turnIsHere && draft.length() > chunks.length()) {
      chunk(draft.substring(chunks.length()));
    }
  }

  @GuardedBy("reading")
  private synchronized List<ChatEvent> everything() {
    List<ChatEvent> events = new ArrayList<>();
    events.add(new ChatEvent.Reset());
    events.addAll(transcript.events());
    events.addAll(shownJobs.state());
    if (isBusy()) {
      events.add(new ChatEvent.Turn(true));
    }
    if (!chunks.isEmpty()) {
      events.add(new ChatEvent.Chunk(chunks.toString()));
    }
    events.addAll(failure());
    if (!waiting.isEmpty()) {
      events.add(new ChatEvent.Waiting(waiting));
    }
    return events;
  }

  @GuardedBy("this")
  private boolean isBusy() {
    return lastTurn.filter(turn -> turn.state() == StoredTurn.State.RUNNING).isPresent();
  }

  @GuardedBy("this")
  private List<ChatEvent> failure() {
    return lastTurn.stream()
        .filter(turn -> !turn.failure().isEmpty())
        .<ChatEvent>map(turn -> new ChatEvent.Failure(turn.failure(), turn.state().canRetry()))
        .toList();
  }

  private static String draftOf(Turns.Status status) {
    return status.running().map(StoredTurn::draft).orElse("");
  }

  private static String tryOf(Optional<StoredTurn> turn) {
    return turn.map(row -> row.starts() + " " + row.id()).orElse("");
  }

  private void publishIf(boolean due, ChatEvent event) {
    publish(due ? List.of(event) : List.of());
  }

  private void publish(List<ChatEvent> events) {
    subscribers.forEach(subscriber -> events.forEach(subscriber::next));
  }
}
