package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.store.JdbcStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Two instances on one PostgreSQL are replaced in turn, while users send to either at random. Every
 * job that started must end up in its conversation's memory once, followed by the model's answer.
 */
@Timeout(900)
class RollingDeployTest extends ServiceFixture {
  private static final boolean SOAK = Boolean.getBoolean("simmer.soak");
  private static final int USERS = SOAK ? 30 : 8;
  private static final int REPLACEMENTS = SOAK ? 12 : 4;
  private static final int MESSAGES_PER_REPLACEMENT = 3;

  record Work(String name, int millis) {}

  private final Postgres postgres = new Postgres();
  private final AtomicReferenceArray<TestService> instances = new AtomicReferenceArray<>(2);
  private final Map<String, Queue<String>> startedBySession = new ConcurrentHashMap<>();
  private final Map<String, String> userBySession = new ConcurrentHashMap<>();
  private final AtomicInteger started = new AtomicInteger();
  private final ExecutorService users = Executors.newCachedThreadPool();

  @Override
  Object store() {
    return postgres.url();
  }

  @Override
  @AfterEach
  void stopAll() {
    users.shutdownNow();
    super.stopAll();
    postgres.close();
  }

  @Test
  void everyEndingWakesItsConversationAndEntersItsMemoryOnce() {
    instances.set(0, startInstance());
    instances.set(1, startInstance());
    IntStream.range(0, REPLACEMENTS).forEach(this::replaceOneUnderLoad);

    InboxStore store = instances.get(0).bean(InboxStore.class);
    assertThat(startedBySession).hasSize(USERS);
    startedBySession.forEach(
        (session, names) -> {
          eventually()
              .until(
                  () ->
                      store.find(JobQuery.latest(1).inSession(session).unended()).isEmpty()
                          && store.pending(session, 1).isEmpty());
          Chat chat = instances.get(0).conversations().get(userBySession.get(session), "main");
          assertHeardOnce(chat.history(), List.copyOf(names));
        });
    System.out.printf(
        "%d endings in %d conversations, over %d replacements%n",
        started.get(), USERS, REPLACEMENTS);
  }

  private static void assertHeardOnce(List<ChatEvent> history, List<String> names) {
    String all = history.toString();
    names.forEach(name -> assertThat(all).containsOnlyOnce("finished <" + name + ">"));
    assertThat(history).filteredOn(Wake.class::isInstance).isNotEmpty();
    assertThat(history).last().isInstanceOf(Reply.class);
  }

  /** The load is a number of messages and not a time, so a slow machine gets no more of it. */
  private void replaceOneUnderLoad(int round) {
    int underWay = started.get() + USERS / 2;
    var load =
        CompletableFuture.allOf(
            IntStream.range(0, USERS)
                .mapToObj(user -> CompletableFuture.runAsync(() -> send(user, round), users))
                .toArray(CompletableFuture<?>[]::new));
    eventually().until(() -> started.get() >= underWay || load.isDone());

    instances.getAndSet(round % 2, instances.get(1 - round % 2)).close();
    instances.set(round % 2, startInstance());

    load.join();
  }

  /**
   * A message that meets an instance in shutdown is sent again under its key, as a client would.
   */
  private void send(int user, int round) {
    Random random = new Random((long) round * USERS + user);
    int sent = 0;
    while (sent < MESSAGES_PER_REPLACEMENT) {
      String message =
          "/work {\"name\": \"%d-%d\", \"millis\": %d}"
              .formatted(
                  round, sent, 50 + new Random(Objects.hash(round, user, sent)).nextInt(1000));
      Chat chat = instances.get(random.nextInt(2)).conversations().get("user" + user, "main");
      try {
        chat.send(message, round + "-" + sent).join();
        sent++;
      } catch (RejectedExecutionException | CompletionException e) {
        assertThat(e).hasMessageMatching(".*(is shutting down|has shut down).*");
      }
    }
  }

  private TestService startInstance() {
    return start(
        context -> {
          context.registerBean("work", ToolPlugin.class, this::work);
          context.registerBean(
              InboxStore.class,
              () -> JdbcStore.builder(postgres.url()).logDirectory(directory).open());
        },
        "simmer.chat.drain-timeout=2m",
        "simmer.chat.idle-timeout=0");
  }

  private ToolPlugin work() {
    return registry ->
        registry.addTool(
            ToolSpec.of("work", "Works in the background.", Work.class),
            (work, job) -> {
              String session = job.context().sessionId();
              userBySession.put(session, job.context().attribute(Attribute.USER).orElseThrow());
              startedBySession
                  .computeIfAbsent(session, absent -> new ConcurrentLinkedQueue<>())
                  .add(work.name());
              started.incrementAndGet();
              job.handOff();
              job.sleep(Duration.ofMillis(work.millis()));
              return ToolResult.of("finished <" + work.name() + ">");
            });
  }
}
