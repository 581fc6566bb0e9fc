package dev.simmer.boot.internal;

import dev.simmer.boot.ChatEvent;
import dev.simmer.dialogue.Notice;
import dev.simmer.host.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import reactor.core.publisher.FluxSink;

/**
 * Tells a conversation's subscribers on this instance what happens in it. It compares the memory
 * and the jobs with what it last showed, and sends the difference. So a page that stayed open shows
 * the same as one that has just loaded. Without a subscriber it reads nothing.
 *
 * <p>Events are sent under this object's lock, which orders them. The sinks only queue them.
 */
final class Feed {
  private final Supplier<List<ChatEvent>> history;
  private final Supplier<List<JobView>> jobs;
  private final List<FluxSink<ChatEvent>> subscribers = new CopyOnWriteArrayList<>();
  private final ShownJobs shownJobs = new ShownJobs();
  private final StringBuilder unfinishedReply = new StringBuilder();
  private List<ChatEvent> shown = List.of();
  private boolean busy;

  Feed(Supplier<List<ChatEvent>> history, Supplier<List<JobView>> jobs) {
    this.history = history;
    this.jobs = jobs;
  }

  synchronized void subscribe(FluxSink<ChatEvent> subscriber) {
    show(history.get());
    publish(shownJobs.update(jobs.get()));
    everything().forEach(subscriber::next);
    subscribers.add(subscriber);
  }

  void unsubscribe(FluxSink<ChatEvent> subscriber) {
    subscribers.remove(subscriber);
  }

  boolean isWatched() {
    return !subscribers.isEmpty();
  }

  synchronized void turnBegan() {
    busy = true;
    publish(List.of(new ChatEvent.Turn(true)));
  }

  synchronized void turnEnded() {
    busy = false;
    unfinishedReply.setLength(0);
    publish(List.of(new ChatEvent.Turn(false)));
  }

  synchronized void failed(String text) {
    unfinishedReply.setLength(0);
    publish(List.of(new ChatEvent.Failure(text)));
  }

  synchronized void chunk(String text) {
    unfinishedReply.append(text);
    publish(List.of(new ChatEvent.Chunk(text)));
  }

  /** Takes the chunks of a reply off the page, because the model will be asked again. */
  synchronized void retract() {
    if (!unfinishedReply.isEmpty()) {
      unfinishedReply.setLength(0);
      publish(everything());
    }
  }

  /** Shows a notice that is not stored. The others come with their reply, from the memory. */
  synchronized void notice(Notice notice) {
    if (notice.kind() == Notice.Kind.RETRYING) {
      publish(List.of(Transcript.eventOf(notice)));
    }
  }

  synchronized void memoryChanged() {
    unfinishedReply.setLength(0);
    if (isWatched()) {
      show(history.get());
    }
  }

  synchronized void jobsChanged() {
    if (isWatched()) {
      publish(shownJobs.update(jobs.get()));
    }
  }

  /** Passes on the progress of this instance's jobs, and decisions. It takes no query. */
  synchronized void lookAtJobs() {
    publish(shownJobs.look());
  }

  synchronized void close() {
    shownJobs.close();
  }

  private void show(List<ChatEvent> now) {
    List<ChatEvent> before = shown;
    shown = now;
    boolean grew = now.size() >= before.size() && now.subList(0, before.size()).equals(before);
    publish(grew ? now.subList(before.size(), now.size()) : everything());
  }

  private List<ChatEvent> everything() {
    List<ChatEvent> events = new ArrayList<>();
    events.add(new ChatEvent.Reset());
    events.addAll(shown);
    events.addAll(shownJobs.state());
    if (busy) {
      events.add(new ChatEvent.Turn(true));
    }
    if (!unfinishedReply.isEmpty()) {
      events.add(new ChatEvent.Chunk(unfinishedReply.toString()));
    }
    return events;
  }

  private void publish(List<ChatEvent> events) {
    subscribers.forEach(subscriber -> events.forEach(subscriber::next));
  }
}
