package dev.simmer.mcp;

import static dev.simmer.mcp.Client.HANG_GUARD;
import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.host.Host;
import dev.simmer.host.inbox.MemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two servers that share a store. The same client sends some requests to each. */
class ReplicasTest extends ServedOverHttp {
  private final MemoryStore firstStore = new MemoryStore(clock);
  private Replica first;
  private Replica second;
  private HttpCaller here;
  private HttpCaller there;

  @BeforeEach
  void serveTwice() throws Exception {
    first = serve(Host.builder().store(firstStore), McpServlet.builder());
    second = serve(Host.builder().store(firstStore.anotherHost("second")), McpServlet.builder());
    here = first.as("alice").declaring(Client.TASKS).declaring(FORMS);
    there = second.as("alice").declaring(Client.TASKS).declaring(FORMS);
  }

  @Test
  void eitherReplicaGivesATasksResultAndNoEventFollows() throws Exception {
    JsonNode task = handOff(start(here, "work", 80));
    assertThat(there.get(task).get("status").asText()).isEqualTo("working");
    advanceAfterReplies(30);

    JsonNode done = there.get(task);
    assertThat(done.get("status").asText()).isEqualTo("completed");
    assertThat(done.get("createdAt")).isEqualTo(task.get("createdAt"));
    assertThat(text(done.get("result"))).contains("BEFORE", "AFTER");
    assertThat(done.at("/result/content/1/resource/mimeType").asText()).isEqualTo("text/csv");
    advanceAfterReplies(1);
    assertThat(there.echo("next")).isEqualTo("next");
    advanceAfterReplies(1);
    assertThat(here.get(task).at("/result/content")).isEqualTo(done.at("/result/content"));
    assertThat(here.echo("next")).isEqualTo("next");
  }

  @Test
  void onlyItsOwnerReachesATask() throws Exception {
    Running call = start(here, "work", 80);
    JsonNode task = handOff(call);
    String id = task.get("taskId").asText();
    String guessed = "00000000" + id.substring(8);

    for (Replica replica : List.of(first, second)) {
      HttpCaller bob = replica.as("bob").declaring(Client.TASKS);
      HttpCaller alice = replica.as("alice").declaring(Client.TASKS);
      for (String method : List.of("tasks/get", "tasks/cancel", "tasks/update")) {
        assertThat(bob.ask(method, task).refusal(400)).contains("no task");
        assertThat(alice.send(method, Map.of("taskId", guessed)).refusal(400)).contains("no task");
      }
      HttpCaller.Reply listening = listen(bob, task);
      assertThat(listening.next().at("/params/notifications/taskIds")).isEmpty();
      listening.hangUp();
    }
    assertThat(call.job().isStopping()).isFalse();
  }

  @Test
  void aTaskIsCancelledFromTheOtherReplica() throws Exception {
    JsonNode task = handOff(start(here, "work", 80));

    there.ask("tasks/cancel", task).result();
    advanceAfterReplies(1);

    assertThat(there.get(task).get("status").asText()).isEqualTo("cancelled");
    assertThat(here.get(task).get("status").asText()).isEqualTo("cancelled");
  }

  @Test
  void aTaskIsApprovedAndFollowedOnTheOtherReplica() throws Exception {
    JsonNode task = here.call("deploy", Map.of("text", "staging")).result();
    advanceAfterReplies(1);
    HttpCaller.Reply listening = listen(there, task);
    assertThat(listening.next().at("/params/notifications/taskIds")).hasSize(1);
    assertThat(there.get(task).at("/inputRequests/approval/params/message").asText())
        .contains("staging");

    there
        .send(
            "tasks/update",
            Map.of(
                "taskId", task.get("taskId").asText(), "inputResponses", Map.of("approval", YES)))
        .result();
    advanceAfterReplies(2);

    assertThat(text(listening.next().at("/params/result"))).isEqualTo("deployed staging");
  }

  @Test
  void whenAReplicaDiesItsTasksAreResumedOrFail() throws Exception {
    JsonNode movable = handOff(start(here, "movable", 999));
    JsonNode lost = handOff(start(here, "work", 999));
    advanceAfterReplies(1);
    firstStore.setGone(true);

    there.get(movable);
    advanceAfterReplies(1);

    assertThat(text(there.get(movable).get("result"))).contains("BEFORE", "resumed at 2");
    JsonNode failed = there.get(lost);
    assertThat(failed.get("status").asText()).isEqualTo("failed");
    assertThat(failed.at("/error/message").asText()).contains("BEFORE", "was lost");
    assertThat(failed.has("result")).isFalse();
    firstStore.setGone(false);
  }

  @Test
  void aSessionFollowsItsCallsFromReplicaToReplica() throws Exception {
    assertThat(text(handOff(start(first.as("alice"), "work", 80)))).contains("work_1");
    advanceAfterReplies(1);
    assertThat(second.as("alice").jobs()).contains("work_1", "runs on");
    advanceAfterReplies(30);

    assertThat(second.as("alice").echo("next")).contains("work_1", "AFTER");
    advanceAfterReplies(1);
    assertThat(first.as("alice").echo("once")).isEqualTo("once");
  }

  @Test
  void aCallIsRefusedWhileTheOtherReplicaServesOneButATaskIsNot() throws Exception {
    JsonNode task = handOff(start(here, "work", 60));
    advanceAfterReplies(10);
    Running blocking = start(here, "work", 45);

    assertThat(there.get(task).get("status").asText()).isEqualTo("completed");
    CompletableFuture<HttpCaller.Reply> refused = answered(there.call("echo", Map.of("text", "x")));
    Awaitility.await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(HANG_GUARD)
        .until(
            () -> {
              if (clock.now().toSeconds() < 100 && second.serving().get() > 0) {
                clock.advance(Duration.ofMillis(500));
              }
              return refused.isDone();
            });

    assertThat(refused.join().refusal(503)).contains("Nothing was run", "another server");
    assertThat(blocking.job().isStopping()).isFalse();
  }

  @Test
  void aServicesCallbackForMailLeavesTheseSessionsAlone() throws Exception {
    List<String> opened = new CopyOnWriteArrayList<>();
    second.host().onMail(opened::add);
    handOff(start(first.as("alice"), "work", 80));

    advanceAfterReplies(60);

    assertThat(opened).isEmpty();
    assertThat(second.as("alice").echo("next")).contains("AFTER");
  }

  private static CompletableFuture<HttpCaller.Reply> answered(HttpCaller.Reply reply) {
    return CompletableFuture.supplyAsync(reply::status).thenApply(status -> reply);
  }

  private static HttpCaller.Reply listen(HttpCaller caller, JsonNode task) throws Exception {
    return caller.send(
        "subscriptions/listen",
        Map.of("notifications", Map.of("taskIds", List.of(task.get("taskId")))));
  }
}
