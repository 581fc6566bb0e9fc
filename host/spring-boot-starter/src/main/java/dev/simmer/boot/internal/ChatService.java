package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.boot.Conversations;
import dev.simmer.springai.SimmerMemory;
import dev.simmer.store.ConversationStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Sinks;

/**
 * The {@link Conversations} bean. A conversation is opened by a message or by mail, and released
 * when it is idle, when another instance asks for it, or at shutdown.
 *
 * <p>It has the last lifecycle phase. So it drains while the web server still serves pages, and
 * ends their streams before the server begins to wait for them.
 */
public final class ChatService implements Conversations, SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ChatService.class);

  private final Service service;
  private final LocalChats chats = new LocalChats(this::newLocalChat);
  private final ChatUpkeep upkeep;
  private volatile boolean running;

  public ChatService(AgentParts parts, ConversationStore store, MeterRegistry meters) {
    SimmerMemory.requireToolCalls(parts.memory());
    ChatDirectory directory = new ChatDirectory(store, parts.host().clock()::instant);
    service =
        new Service(
            parts,
            directory,
            new ChatMeters(meters, parts.host()),
            new AtomicBoolean(),
            Sinks.empty());
    upkeep = new ChatUpkeep(chats);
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

  public boolean isDraining() {
    return service.draining().get();
  }

  @Override
  public void start() {
    service.host().onMail(this::openForMail);
    upkeep.start();
    running = true;
  }

  @Override
  public void stop() {
    service.draining().set(true);
    Duration timeout = service.options().drainTimeout();
    try {
      if (!service.host().drain(timeout)) {
        LOG.warn("Stopping the turns and jobs that outlasted simmer.chat.drain-timeout");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      upkeep.close();
      chats.inUse().values().forEach(LocalChat::release);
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
    service.directory().find(sessionId).map(ChatDirectory.Row::key).ifPresent(this::open);
  }

  private void open(ChatKey key) {
    try (LocalChats.Use use = chats.use(key)) {
      var unused = use.local().open("");
    }
  }
}
