package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.Cluster.Instance;
import dev.simmer.boot.ClusterInstance.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Three JVMs on one PostgreSQL take turns to serve users whose calls need approval and run on in
 * the background, and {@linkplain Talker others} who send many messages. Meanwhile the JVMs are
 * killed, stopped and terminated, and the database fails over to a standby that lacks the last
 * writes. Add {@code -Dsimmer.seed=N} for another order of events.
 */
@Timeout(3600)
class ClusterTest {
  private static final boolean SOAK = Boolean.getBoolean("simmer.soak");
  private static final int SIGNALS = Integer.getInteger("simmer.signals", SOAK ? 100 : 3);
  private static final int USERS = 4;
  private static final int TALKERS = SOAK ? 4 : 2;
  private static final int MESSAGES_PER_SIGNAL = 5;
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration TAKEOVER = Duration.ofSeconds(45);
  private static final Pattern NAME = Pattern.compile("user\\d+-\\d+");
  private static final Pattern NOTICE = Pattern.compile("(?:background|approval,) as (work_\\d+)");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final Random random = new Random(Long.getLong("simmer.seed", 0));
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private final Map<String, Work> sent = new ConcurrentHashMap<>();
  private final Set<String> answered = ConcurrentHashMap.newKeySet();
  private final Map<String, String> jobsThatAsked = new ConcurrentHashMap<>();
  private final Set<String> approvalSent = ConcurrentHashMap.newKeySet();

  /**
   * The calls that were sent while the standby was behind, so that it confirmed nothing of them.
   */
  private final Set<String> unreplicated = ConcurrentHashMap.newKeySet();

  private final List<CompletableFuture<?>> underWay = new ArrayList<>();
  private final List<Talker> talkers = new ArrayList<>();
  private Cluster cluster;
  private int rounds;
  private int stops;

  @Test
  void noCallRunsTwiceAndNothingConfirmedIsLost() throws Exception {
    try (ReplicatedPostgres postgres = new ReplicatedPostgres();
        Cluster instances = new Cluster(postgres.url(), directory)) {
      cluster = instances;
      cluster.start(3);
      IntStream.range(0, TALKERS)
          .forEach(i -> talkers.add(new Talker(cluster, "talker" + i, clients)));
      List<String> signals = new ArrayList<>();
      IntStream.range(0, SIGNALS)
          .forEach(i -> signals.add(List.of("KILL", "STOP", "TERM").get(i % 3)));
      Collections.shuffle(signals, random);
      for (int i = 0; i < SIGNALS; i++) {
        if (i == SIGNALS / 4) {
          failOver(postgres);
        }
        signalUnderLoad(signals.get(i));
      }
      underWay.forEach(CompletableFuture::join);
      check();
    } finally {
      clients.shutdownNow();
    }
  }

  private void signalUnderLoad(String signal) throws IOException, InterruptedException {
    // A round that is waited for leaves jobs running, and the next one is hit half-way.
    load().join();
    underWay.add(load());
    talkers.forEach(talker -> talker.talk(MESSAGES_PER_SIGNAL));
    Thread.sleep(random.nextInt(600));
    Instance victim = cluster.inRotation().get(random.nextInt(3));
    cluster.signal(victim, signal);
    if (signal.equals("STOP")) {
      CompletableFuture<Boolean> meanwhile = load();
      underWay.add(meanwhile);
      if (SIGNALS > 3 && stops++ % 4 == 0) {
        assertThat(meanwhile)
            .as("replies while a holder is frozen")
            .succeedsWithin(TAKEOVER)
            .isEqualTo(true);
      } else {
        Thread.sleep(1_000);
      }
      cluster.signal(victim, "CONT");
    } else {
      cluster.start(1);
      assertThat(victim.process().onExit()).succeedsWithin(PATIENCE);
    }
  }

  private void failOver(ReplicatedPostgres postgres) throws IOException {
    underWay.forEach(CompletableFuture::join);
    // A turn whose writes the standby lacks runs again, so the talkers pause for the failover.
    talkers.forEach(Talker::awaitAnswers);
    load().join();
    Set<String> replicated = Set.copyOf(sent.keySet());
    postgres.stopReplication();
    load().join();
    sent.keySet().stream().filter(name -> !replicated.contains(name)).forEach(unreplicated::add);
    assertThat(postgres.failOver()).as("messages that the standby lacks").isPositive();
    // An instance that died now would take along the only knowledge of what it had started.
    eventually().atMost(PATIENCE).until(() -> load().join());
  }

  /**
   * Has each user send a message and answer any questions. Completes with whether all got a reply.
   */
  private CompletableFuture<Boolean> load() {
    int round = rounds++;
    CompletableFuture<Boolean> all = CompletableFuture.completedFuture(true);
    for (int i = 0; i < USERS; i++) {
      // The users change now and then, since a conversation lists only its latest jobs.
      String name = "user" + (round / 50 * USERS + i) + "-" + round;
      Work work =
          new Work(name, 100 + random.nextInt(3_000), random.nextBoolean(), random.nextBoolean());
      boolean leavesQuestionOpen = random.nextInt(3) == 0;
      sent.put(name, work);
      all =
          all.thenCombine(
              CompletableFuture.supplyAsync(() -> send(work, leavesQuestionOpen), clients),
              Boolean::logicalAnd);
    }
    return all;
  }

  private boolean send(Work work, boolean leavesQuestionOpen) {
    String user = userOf(work.name());
    String message = "/work " + ClusterInstance.JSON.writeValueAsString(work);
    CompletableFuture<Optional<JsonNode>> reply =
        CompletableFuture.supplyAsync(() -> cluster.post("send", user, message), clients);
    eventually()
        .pollInSameThread()
        .pollDelay(Duration.ofMillis(50))
        .pollInterval(Duration.ofMillis(400))
        .atMost(PATIENCE)
        .until(
            () -> {
              answerQuestions(user, leavesQuestionOpen ? "background" : "approve");
              return reply.isDone();
            });
    return reply.join().isPresent() && answered.add(work.name());
  }

  /** Each answer goes to two instances at once, as after a double click. */
  private void answerQuestions(String user, String operation) {
    for (JsonNode job : cluster.post("jobs", user, "").map(JsonNode::values).orElse(List.of())) {
      var name = NAME.matcher(job.path("question").asString());
      if (name.find()) {
        String jobId = job.path("id").asString();
        jobsThatAsked.put(name.group(), jobId);
        if (operation.equals("approve")) {
          approvalSent.add(name.group());
        }
        Runnable click = () -> cluster.post(operation, user, jobId);
        CompletableFuture<?> second = CompletableFuture.runAsync(click, clients);
        click.run();
        second.join();
      }
    }
  }

  private void check() throws IOException {
    List<String> users = sent.keySet().stream().map(ClusterTest::userOf).distinct().toList();
    for (String user : users) {
      eventually()
          .pollInterval(Duration.ofMillis(400))
          .atMost(PATIENCE)
          .untilAsserted(() -> checkConversation(user));
    }
    talkers.forEach(Talker::awaitAnswers);
    List<String> starts = Files.readAllLines(cluster.starts());
    assertThat(starts).as("starts").doesNotHaveDuplicates();
    assertThat(starts).containsAnyElementsOf(approvalSent);
    System.out.printf(
        "%d signals, %d messages, %d replies, %d approvals, %d calls run%n",
        SIGNALS,
        sent.size(),
        answered.size(),
        approvalSent.size(),
        starts.stream().filter(sent::containsKey).count());
    System.out.printf(
        "%d messages with keys, %d retries of them%n",
        talkers.stream().mapToInt(Talker::accepted).sum(),
        talkers.stream().mapToInt(Talker::retries).sum());
  }

  private void checkConversation(String user) throws IOException {
    answerQuestions(user, "approve");
    JsonNode jobs = fetch("jobs", user);
    JsonNode history = fetch("history", user);
    assertThat(jobs.findValuesAsString("status")).as(user + "'s jobs").doesNotContain("running");
    List<String> woken =
        history.findValues("jobIds").stream()
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asString)
            .toList();
    assertThat(woken).as(user + "'s wakes").doesNotHaveDuplicates();
    String text = history.toString();
    NOTICE.matcher(text).results().forEach(notice -> assertThat(woken).contains(notice.group(1)));
    List<String> starts = Files.readAllLines(cluster.starts());
    for (Work work : sent.values()) {
      String name = work.name();
      if (userOf(name).equals(user) && !unreplicated.contains(name)) {
        if (answered.contains(name)) {
          assertThat(history.findValuesAsString("text"))
              .containsOnlyOnce("/work " + ClusterInstance.JSON.writeValueAsString(work));
        }
        if (jobsThatAsked.containsKey(name) && !starts.contains(name)) {
          // Only an instance that dies between recording a start and starting may lose a call.
          assertThat(approvalSent).as("questions that could be answered").contains(name);
          assertThat(text).contains(jobsThatAsked.get(name) + " (work) was lost");
        }
        if (starts.contains("saved " + name)) {
          assertThat(text).containsOnlyOnce("finished <" + name + ">");
        }
      }
    }
  }

  private JsonNode fetch(String operation, String user) {
    return cluster.post(operation, user, "").orElseThrow(AssertionError::new);
  }

  private static String userOf(String name) {
    return name.substring(0, name.indexOf('-'));
  }
}
