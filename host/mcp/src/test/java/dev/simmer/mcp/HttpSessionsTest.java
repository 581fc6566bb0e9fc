package dev.simmer.mcp;

import static dev.simmer.mcp.Client.HANG_GUARD;
import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.host.JobView;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpSessionsTest extends ServedOverHttp {
  private Replica server;

  @BeforeEach
  void serve() throws Exception {
    server = serve(McpServlet.builder());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEndingComesOnceWithALaterResult(boolean classic) throws Exception {
    HttpCaller alice = classic ? server.as("alice").initialize() : server.as("alice");

    assertThat(text(handOff(start(alice, "work", 80)))).contains("work_1", "jobs wait");
    advanceAfterReplies(30);

    assertThat(alice.echo("naïve €")).startsWith("naïve €").contains("work_1", "AFTER");
    advanceAfterReplies(1);
    assertThat(alice.echo("next")).isEqualTo("next");
  }

  @Test
  void sessionsAreKeptApartByUserAndThenByNameOrApplicationOrHandshake() throws Exception {
    HttpCaller classic = server.as("alice").initialize();
    for (HttpCaller caller :
        List.of(classic, server.as("alice"), server.as("alice", "?session=a"))) {
      assertThat(text(handOff(start(caller, "work", 999)))).contains("work_1");
    }
    HttpCaller otherApplication = server.as("alice");
    otherApplication.application = "other";
    HttpCaller bob = server.as("bob");
    bob.headers.put("Mcp-Session-Id", classic.headers.get("Mcp-Session-Id"));

    assertThat(server.as("alice").jobs()).contains("work_1");
    assertThat(server.as("alice", "?session=a").initialize().jobs()).contains("work_1");
    assertThat(otherApplication.jobs()).doesNotContain("work_1");
    assertThat(server.as("alice").initialize().jobs()).doesNotContain("work_1");
    assertThat(server.as("alice", "?session=b").jobs()).doesNotContain("work_1");
    assertThat(server.as("bob", "?session=a").jobs()).doesNotContain("work_1");
    assertThat(server.as("bob").jobs()).doesNotContain("work_1");
    assertThat(bob.call("jobs", Map.of("action", "list")).status()).isEqualTo(404);
    assertThat(bob.request("DELETE", "").status()).isEqualTo(404);
  }

  @Test
  void endingASessionStopsItsJobsUnlessItHasAName() throws Exception {
    HttpCaller unnamed = server.as("alice").initialize();
    HttpCaller named = server.as("alice", "?session=a").initialize();
    Running stopped = start(unnamed, "work", 999);
    Running kept = start(named, "work", 999);
    handOff(stopped);

    for (HttpCaller caller : List.of(unnamed, named)) {
      assertThat(caller.request("DELETE", "").status()).isEqualTo(200);
      assertThat(caller.send("ping", Map.of()).status()).isEqualTo(404);
    }

    assertThat(stopped.job().isStopping()).isTrue();
    assertThat(kept.job().isStopping()).isFalse();
  }

  @Test
  void aModernClientCancelsByHangingUp() throws Exception {
    Running call = start(server.as("alice"), "work", 80);

    call.reply().hangUp();

    await()
        .atMost(HANG_GUARD)
        .until(
            () -> {
              clock.advance(Duration.ZERO);
              return call.job().isStopping();
            });
  }

  @Test
  void aClassicClientCanStillApproveAfterTheHandOff() throws Exception {
    HttpCaller alice = server.as("alice").declaring(FORMS).initialize();
    HttpCaller.Reply call = alice.call("deploy", Map.of("text", "staging"));
    JsonNode question = call.next();
    assertThat(question.at("/params/message").asText()).contains("Really?", "staging");
    clock.advance(Duration.ofSeconds(50));
    assertThat(call.text()).contains("deploy_1", "approval");

    assertThat(alice.post(Map.of("id", question.get("id"), "result", YES)).status()).isEqualTo(202);
    advanceAfterReplies(0);

    assertThat(alice.echo("next")).contains("deployed staging");
  }

  @Test
  void aCallThatNeedsAnotherApproverIsNotPutToItsOwnUser() throws Exception {
    HttpCaller alice = server.as("alice").declaring(FORMS).declaring(Client.TASKS);
    HttpCaller.Reply call = alice.call("deploy", Map.of("text", "prod"));
    JobQuery asking = JobQuery.latest(1).inState(JobState.AWAITING_APPROVAL);
    JobView job =
        await()
            .atMost(HANG_GUARD)
            .until(() -> server.host().jobs().find(asking), found -> !found.isEmpty())
            .get(0);
    assertThat(call.status()).isEqualTo(200);
    clock.advance(Duration.ofSeconds(50));
    JsonNode task = call.result();

    alice
        .send(
            "tasks/update",
            Map.of(
                "taskId", task.get("taskId").asText(), "inputResponses", Map.of("approval", YES)))
        .result();
    advanceAfterReplies(0);
    assertThat(alice.get(task).get("status").asText()).isEqualTo("working");

    assertThat(server.host().jobs().approve(job.ref(), "bob")).isTrue();
    advanceAfterReplies(0);
    assertThat(text(alice.get(task).get("result"))).isEqualTo("deployed prod");
  }

  @Test
  void closingEndsASubscription() throws Exception {
    HttpCaller alice = server.as("alice").declaring(Client.TASKS);
    JsonNode task = handOff(start(alice, "work", 999));
    HttpCaller.Reply listening =
        alice.send(
            "subscriptions/listen",
            Map.of("notifications", Map.of("taskIds", List.of(task.get("taskId")))));
    assertThat(listening.next().at("/params/notifications/taskIds")).hasSize(1);

    server.servlet().close();

    assertThat(listening.result().get("resultType").asText()).isEqualTo("complete");
    assertThat(alice.ask("tasks/get", task).refusal(503)).contains("shutting down");
  }
}
