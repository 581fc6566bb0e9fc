package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.boot.Conversations;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.ConversationStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Sinks;

/**
 * The {@link Conversations} bean. A conversation is opened by a message, by mail, or for work that
 * another instance has left. It is released when it is idle, or at shutdown.
 *
 * <p>It has the last lifecycle phase. So it drains while the web server still serves pages, and
 * ends their streams before the server begins to wait for them.
 */
public final class ChatService implements Conversations, SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ChatService.class);

  private final Service service;
  private final LocalChats chats = new LocalChats(this::newLocalChat);
  private final ChatUpkeep upkeep;

  /** The sessions of the backlog that are being looked up, which a slow store offers again. */
  private final Set<String> offered = ConcurrentHashMap.newKeySet();

  private volatile Runnable stopWatching = () -> {};
  private volatile boolean running;

  public ChatService(
      AgentParts parts, ConversationStore store, InboxStore jobs, MeterRegistry meters) {
    SimmerMemory.requireToolCalls(parts.memory());
    ChatDirectory directory = new ChatDirectory(store, parts.host().clock()::instant);
    service =
        new Service(
            parts,
            directory,
            jobs,
            new Budget(parts.options().budget(), store, directory.time()),
            new ChatMeters(meters, parts.host()),
            new AtomicBoolean(),
            Sinks.empty());
    upkeep = new ChatUpkeep(service, chats);
  }

  @Override
  public Chat get(String user, String id) {
    return new ChatHandle(service, chats, new ChatKey(user, id));
  }

  @Override
  public List<Summary> list(String user) {
    ChatKey.checkUser(user);
    return service.directory().list(user);
  }

  @Override
  public Optional<Chat> ofSession(String sessionId) {
    return service.directory().keyOf(sessionId).map(key -> new ChatHandle(service, chats, key));
  }

  @Override
  public long tokensUsed(String user) {
    ChatKey.checkUser(user);
    return service.budget().usedBy(user);
  }

  @Override
  public void erase(String user) {
    ChatKey.checkUser(user);
    new Deletions(service, chats).erase(user);
  }

  public boolean isDraining() {
    return service.draining().get();
  }

  @Override
  public void start() {
    // Looking the listeners up now lets a faulty one stop the start, instead of a turn.
    var unused = service.parts().listeners().get();
    service.host().onMail(this::openForMail);
    stopWatching = service.store().watchBacklog(this::openForBacklog);
    upkeep.start();
    running = true;
  }

  @Override
  public void stop() {
    service.draining().set(true);
    stopWatching.run();
    // The drain lets go of the sessions, after which another instance's hold fences these writes.
    chats.inUse().values().forEach(LocalChat::saveLedger);
    Duration timeout = service.options().drainTimeout();
    try {
      if (!service.host().drain(timeout)) {
        LOG.warn("Stopping the turns and jobs that outlasted simmer.chat.drain-timeout");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      upkeep.close();
      chats.inUse().values().forEach(LocalChat::shutDown);
      var unused = service.drained().tryEmitEmpty();
      running = false;
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** A host that has drained cannot start again. */
  @Override
  public boolean isPauseable() {
    return false;
  }

  private LocalChat newLocalChat(ChatKey key) {
    String sessionId = key.sessionId();
    return new LocalChat(
        service,
        new ChatHandle(service, chats, key),
        key,
        () ->
            chats
                .find(sessionId)
                .map(LocalChat::feed)
                .filter(Feed::isWatched)
                .ifPresent(feed -> service.inBackground(feed::jobsChanged)));
  }

  private void openForMail(String sessionId) {
    service.directory().keyOf(sessionId).ifPresent(this::open);
  }

  private void openForBacklog(String sessionId) {
    if (offered.add(sessionId)) {
      service.inBackground(
          () -> {
            try {
              service.directory().keyOf(sessionId).ifPresent(chats::openSoon);
            } finally {
              offered.remove(sessionId);
            }
          });
    }
  }

  private void open(ChatKey key) {
    try (LocalChats.Use use = chats.use(key)) {
      use.local().open();
    }
  }
}
