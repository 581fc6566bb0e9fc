package dev.simmer.mcp;

import static dev.simmer.mcp.Client.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.MemoryStore;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tasks on a pair of streams, across a restart. */
class StoredTasksTest extends ServedSession {
  private final MemoryStore store = new MemoryStore(clock);
  private String name = "build";
  private Map<String, Object> task;

  @Override
  Host.Builder newHost() {
    return Host.builder().store(store);
  }

  @Override
  Session.Builder newSession(Host host) {
    return host.newSession().id(name);
  }

  @BeforeEach
  void finishATask() throws Exception {
    client.declare(Client.TASKS);
    Running call = start("work", 80);
    advance(50);
    task = Map.of("taskId", client.resultOf(call.requestId()).get("taskId"));
    advance(30);
  }

  @Test
  void theNextServerGivesTheResultAndThenNoEvent() throws Exception {
    restart();

    JsonNode done = client.result("tasks/get", task);
    assertThat(done.get("status").asText()).isEqualTo("completed");
    assertThat(text(done.get("result"))).contains("BEFORE", "AFTER");
    assertThat(echo("next")).isEqualTo("next");
  }

  @Test
  void anEndingComesAgainIfTheRequestThatShowedItIsCancelled() throws Exception {
    int get = client.send("tasks/get", task);
    assertThat(client.resultOf(get).get("status").asText()).isEqualTo("completed");
    echo("the reply has been written");
    advance(1);
    client.cancel(get);
    restart();

    assertThat(echo("next")).contains("work_1", "AFTER");
    assertThat(text(client.result("tasks/get", task).get("result"))).contains("AFTER");
  }

  @Test
  void anotherSessionDoesNotFindIt() throws Exception {
    name = "other";
    restart();

    assertThat(client.error("tasks/get", task).get("code").asInt()).isEqualTo(-32602);
  }

  private void restart() throws Exception {
    everyMessageWasExpected();
    serve();
    client.declare(Client.TASKS);
  }
}
