package dev.simmer.springai;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.Okio;
import org.springframework.ai.anthropic.http.okhttp.AnthropicHttpClientBuilderCustomizer;
import org.springframework.ai.anthropic.http.okhttp.SpringAiAnthropicHttpClient;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Mends three things in Spring AI's Anthropic client, where no advisor can reach. Give it to the
 * model's builder as its {@code httpClientBuilderCustomizer}.
 *
 * <ul>
 *   <li>A reply with no content that is not streamed keeps its stop reason and its usage, so a
 *       refusal is known as one.
 *   <li>A reply with thinking goes back as one message, and not as several in a row.
 *   <li>A stream that is cancelled closes its connection.
 * </ul>
 *
 * @since 0.3.0
 */
public final class SimmerAnthropicCustomizer implements AnthropicHttpClientBuilderCustomizer {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** Creates a customizer, which any number of clients can share. */
  public SimmerAnthropicCustomizer() {}

  @Override
  public void customize(SpringAiAnthropicHttpClient.Builder client) {
    client.interceptor(SimmerAnthropicCustomizer::intercept);
  }

  private static Response intercept(Interceptor.Chain chain) throws IOException {
    Request request = chain.request();
    RequestBody body = request.body();
    if (body == null || !request.url().encodedPath().endsWith("/v1/messages")) {
      return chain.proceed(request);
    }
    Buffer bytes = new Buffer();
    body.writeTo(bytes);
    JsonNode asked = JSON.readTree(bytes.readByteArray());
    joinReplies(asked.withArray("messages"));
    RequestBody joined = RequestBody.create(JSON.writeValueAsBytes(asked), body.contentType());
    Response response = chain.proceed(request.newBuilder().post(joined).build());
    if (!response.isSuccessful()) {
      return response;
    }
    return asked.path("stream").asBoolean()
        ? cancellable(response, chain.call())
        : withSomeContent(response);
  }

  private static Response cancellable(Response response, Call call) {
    ResponseBody body = requireNonNull(response.body());
    BufferedSource source = Okio.buffer(new CancellingSource(body.source(), call));
    return response
        .newBuilder()
        .body(ResponseBody.create(source, body.contentType(), body.contentLength()))
        .build();
  }

  private static void joinReplies(ArrayNode messages) {
    for (int i = messages.size() - 1; i > 0; i--) {
      if (isReplyInBlocks(messages.get(i - 1)) && isReply(messages.get(i))) {
        ArrayNode blocks = messages.get(i - 1).withArray("content");
        JsonNode more = messages.remove(i).path("content");
        if (more instanceof ArrayNode others) {
          blocks.addAll(others);
        } else {
          blocks.addObject().put("type", "text").set("text", more);
        }
      }
    }
  }

  private static boolean isReplyInBlocks(JsonNode message) {
    return isReply(message) && message.path("content").isArray();
  }

  private static boolean isReply(JsonNode message) {
    return message.path("role").asString().equals("assistant");
  }

  private static Response withSomeContent(Response response) throws IOException {
    ResponseBody body = requireNonNull(response.body());
    byte[] bytes = body.bytes();
    try {
      if (JSON.readTree(bytes) instanceof ObjectNode reply
          && reply.path("content") instanceof ArrayNode content
          && content.isEmpty()) {
        content.addObject().put("type", "text").put("text", "");
        bytes = JSON.writeValueAsBytes(reply);
      }
    } catch (JacksonException notJson) {
      throw new IOException("the response is not JSON");
    }
    return response.newBuilder().body(ResponseBody.create(bytes, body.contentType())).build();
  }
}
