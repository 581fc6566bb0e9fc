package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkArgument;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatEvent;
import dev.simmer.boot.ChatLedger;
import dev.simmer.host.JobView;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.store.StoredTurn;
import dev.simmer.store.Turns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Keeps the conversation in use on this instance for as long as each operation lasts. */
record ChatHandle(Service service, LocalChats chats, ChatKey key) implements Chat {
  private static final int MOST_UNREAD_EVENTS = 100_000;

  /** Output comes in pieces of up to tens of kilobytes. */
  private static final int MOST_UNREAD_PIECES = 1_024;

  private static final Flux<ChatEvent> HEARTBEATS =
      Flux.interval(Duration.ofSeconds(15)).map(tick -> new ChatEvent.Heartbeat());

  /** A subscriber may block, and so must not run on a turn's thread or under the feed's lock. */
  private static final Scheduler SUBSCRIBERS = Schedulers.fromExecutor(Service.THREADS);

  @Override
  public String user() {
    return key.user();
  }

  @Override
  public String id() {
    return key.id();
  }

  @Override
  public CompletableFuture<String> send(String message, String messageKey) {
    int limit = service.options().maxMessageChars();
    checkArgument(!message.isBlank(), "The message is blank.");
    checkArgument(message.length() <= limit, "The message is longer than %s characters.", limit);
    ChatKey.checkMessageKey(messageKey);
    service.checkServing();
    LocalChats.Use use = chats.use(key);
    try {
      CompletableFuture<String> reply = use.local().send(message, messageKey, use::close);
      chats.openSoon(key);
      return reply;
    } catch (RuntimeException e) {
      use.close();
      throw e;
    }
  }

  @Override
  public boolean cancelTurn() {
    Turns.Status status = turns().status();
    Optional<StoredTurn> present = status.running().or(() -> status.unended().stream().findFirst());
    boolean asked = present.isPresent() && turns().stop(present.get().id());
    chats.find(key.sessionId()).ifPresent(LocalChat::changed);
    return asked;
  }

  @Override
  public boolean retry() {
    service.checkServing();
    service.budget().require(key);
    boolean asked = turns().retry();
    if (asked) {
      chats.openSoon(key);
    }
    return asked;
  }

  @Override
  public void delete() {
    new Deletions(service, chats).delete(List.of(key));
  }

  @Override
  public Flux<ChatEvent> events() {
    return Flux.using(() -> chats.use(key), use -> eventsOf(use.local().feed()))
        .onBackpressureBuffer(MOST_UNREAD_EVENTS)
        .publishOn(SUBSCRIBERS);
  }

  @Override
  public List<ChatEvent> history() {
    // The turns are read first, so that a message that enters the memory meanwhile is not missed.
    Turns.Status status = turns().status();
    Transcript transcript = new Transcript(service.parts().memory(), key.sessionId());
    var unused = transcript.update();
    List<ChatEvent> events = new ArrayList<>(transcript.events());
    transcript.waiting(status).forEach(text -> events.add(new ChatEvent.Message(text)));
    return List.copyOf(events);
  }

  @Override
  public List<JobView> jobs() {
    return service.host().jobs(key.sessionId());
  }

  @Override
  public Optional<JobView> job(String jobId) {
    return service.host().jobs().get(new JobRef(key.sessionId(), jobId));
  }

  @Override
  public Flux<String> output(String jobId) {
    return Flux.<String>create(
            sink -> job(jobId).ifPresentOrElse(job -> follow(job, sink), sink::complete))
        .onBackpressureBuffer(MOST_UNREAD_PIECES)
        .takeUntilOther(service.whenDrained());
  }

  @Override
  public ChatLedger ledger() {
    return chats
        .find(key.sessionId())
        .flatMap(LocalChat::ledger)
        .orElseGet(
            () -> service.directory().stateOf(key.sessionId()).orElse(ChatState.NEW).ledger());
  }

  @Override
  public String toString() {
    return key.toString();
  }

  private Turns turns() {
    return service.store().turns(key.sessionId());
  }

  private Flux<ChatEvent> eventsOf(Feed feed) {
    return Flux.<ChatEvent>create(
            sink -> {
              feed.subscribe(sink);
              sink.onDispose(() -> feed.unsubscribe(sink));
            })
        .mergeWith(HEARTBEATS)
        .takeUntilOther(service.whenDrained());
  }

  private static void follow(JobView job, FluxSink<String> sink) {
    CompletableFuture<?> following = job.follow(sink::next);
    sink.onCancel(() -> following.cancel(false));
    var unused =
        following.whenComplete(
            (done, failure) -> {
              if (failure == null) {
                sink.complete();
              } else if (!following.isCancelled()) {
                sink.error(failure);
              }
            });
  }
}
