package dev.simmer.fakeprovider;

import static dev.simmer.fakeprovider.FakeProvider.JSON;
import static dev.simmer.fakeprovider.Reply.rateLimited;
import static dev.simmer.fakeprovider.Reply.redactedThinking;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a client sees on the wire. */
class FakeProviderTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String BOUND = "bound to a different conversation";

  private final ObjectNode request = JSON.createObjectNode().put("model", "claude-opus-5-5");
  private final ArrayNode messages = request.put("max_tokens", 99).putArray("messages");
  private volatile Duration now = Duration.ZERO;
  private FakeProvider provider;

  @BeforeEach
  void start() throws IOException {
    provider = FakeProvider.start(() -> now);
    messages.addObject().put("role", "user").put("content", "Hi");
  }

  @AfterEach
  void close() {
    provider.close();
  }

  @Test
  void thinkingIsBoundToTheSystemPromptUnlessTheRequestHasItDropped() throws Exception {
    thinkThreeTimes();

    request.put("system", "Be brief.");
    assertThat(post("messages").body()).contains("messages.1.content.0", BOUND);
    request.withObject("/thinking/block_binding").put("prefix_mismatch_behavior", "drop_block");
    assertThat(post("messages").statusCode()).isEqualTo(200);
    request.put("model", "claude-sonnet-4-5").remove("thinking");
    assertThat(post("messages").statusCode()).isEqualTo(200);
  }

  @Test
  void theOldestThinkingMayBeLeftOutButNoneFromBetweenOthers() throws Exception {
    thinkThreeTimes();

    reply(1).remove(0);
    assertThat(post("messages").body()).contains(BOUND);
    reply(0).remove(0);
    assertThat(post("messages").statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({"claude-opus-5-5, " + BOUND, "claude-sonnet-4-5, the first block must be"})
  void thinkingMustComeBackUnchangedAndInItsPlace(String model, String error) throws Exception {
    request.put("model", model);
    thinkThreeTimes();

    reply(2).add(reply(2).remove(0));
    assertThat(post("messages").body()).contains(error);
    ((ObjectNode) reply(0).get(0)).put("thinking", "Other.");
    assertThat(post("messages").body()).contains("messages.1.content.0: Invalid `signature`");
  }

  @Test
  void aCallThatIsCutOffKeepsItsCompleteFields() throws Exception {
    provider.script(toolCall("write", "{\"name\": \"half\", \"text\": \"on").cutOff());

    assertThat(post("messages").body()).contains("\"input\":{\"name\":\"half\"}", "max_tokens");
  }

  @ParameterizedTest
  @CsvSource({
    "messages, message_stop, overloaded_error",
    "chat/completions, [DONE], server_is_overloaded",
    "responses, response.completed, server_is_overloaded"
  })
  void aStreamCanFailInEachWay(String api, String end, String overloaded) throws Exception {
    request.put("stream", true);
    Reply half = text("Half");
    provider.script(half, half.endedEarly(), half.overloadedMidway(), half.brokenOff());

    assertThat(post(api).body()).contains("Half", end);
    assertThat(post(api).body()).contains("Half").doesNotContain(end);
    assertThat(post(api).body()).contains("Half", overloaded).doesNotContain(end);
    assertThatIOException().isThrownBy(() -> post(api));
  }

  @ParameterizedTest
  @CsvSource({"messages, 529", "chat/completions, 503"})
  void anOverloadLastsItsTimeAndLeavesTheScriptAlone(String api, int status) throws Exception {
    provider.script(rateLimited(Duration.ofSeconds(7)));
    provider.overloadFor(Duration.ofSeconds(10));

    assertThat(post(api).statusCode()).isEqualTo(status);
    now = Duration.ofSeconds(10);
    assertThat(post(api).headers().firstValue("retry-after")).hasValue("7");
  }

  @Test
  void aRequestThatIsTooLargeIsRejectedAndLeavesTheScriptAlone() throws Exception {
    provider.script(text("Scripted."));
    provider.contextWindow(5);
    post("messages");
    request.put("padding", " ".repeat(16_000_000)).put("more", " ".repeat(16_000_000));

    assertThat(post("messages").statusCode()).isEqualTo(413);
    assertThat(provider.rejections()).hasSize(2).first().asString().contains("> 5 maximum");
    assertThat(provider.exchanges()).isEmpty();
  }

  @Test
  void aReplyForATextComesBeforeTheScript() throws Exception {
    provider.script(text("Scripted."));
    provider.whenAsked("Hi", text("Hello."));

    assertThat(takeTurn().toString()).contains("Hello.");
    assertThat(takeTurn().toString()).contains("Scripted.");
  }

  private void thinkThreeTimes() throws Exception {
    provider.script(thinking("So.").and(text("A")), redactedThinking().and(text("B")));
    provider.afterScript(thinking("").and(text("C")));
    for (int i = 0; i < 3; i++) {
      takeTurn();
    }
    assertThat(post("messages").statusCode()).isEqualTo(200);
  }

  private JsonNode takeTurn() throws Exception {
    JsonNode content = JSON.readTree(post("messages").body()).get("content");
    messages.addObject().put("role", "assistant").set("content", content);
    messages.addObject().put("role", "user").put("content", "More");
    return content;
  }

  private ArrayNode reply(int turn) {
    return (ArrayNode) messages.get(2 * turn + 1).get("content");
  }

  private HttpResponse<String> post(String api) throws IOException, InterruptedException {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(provider.url() + "/v1/" + api))
            .POST(BodyPublishers.ofString(request.toString()))
            .build(),
        BodyHandlers.ofString());
  }
}
