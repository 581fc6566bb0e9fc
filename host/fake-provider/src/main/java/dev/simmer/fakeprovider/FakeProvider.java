package dev.simmer.fakeprovider;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server on loopback that answers from a script, in the formats of Anthropic's Messages and of
 * OpenAI's Chat Completions and Responses, streamed or not. Thread-safe.
 *
 * <pre>{@code
 * try (FakeProvider provider = FakeProvider.start()) {
 *   provider.script(toolCall("build", "{}"), overloaded(), text("Built."));
 *   agentAt(provider.url()).chat("Build it.");
 *   assertThat(provider.rejections()).isEmpty();
 * }
 * }</pre>
 *
 * <p>It rejects what the real services reject, with their errors: an empty message, a call without
 * its result, thinking that was changed or moved, a bad image or tool schema, and a request that is
 * too large. Its usage figures come from a prompt cache whose entries expire.
 *
 * <p>A request with room for at most 64 output tokens is a refresh. It uses no reply from the
 * script, and gets the start of the previous reply again. If a client wrongly acts on the answer to
 * a refresh, a test sees that action twice.
 */
public final class FakeProvider implements AutoCloseable {
  static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
  static final Duration SHORT_LIFETIME = Duration.ofMinutes(5);
  private static final Reply SCRIPT_ENDED = Reply.error(400, "the script has ended");

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Supplier<Duration> clock;

  @GuardedBy("this")
  private final PrefixCache cache = new PrefixCache();

  @GuardedBy("this")
  private final Queue<Reply> script = new ArrayDeque<>();

  @GuardedBy("this")
  private final Map<String, Reply> repliesByText = new LinkedHashMap<>();

  @GuardedBy("this")
  private final List<Exchange> exchanges = new ArrayList<>();

  @GuardedBy("this")
  private final List<String> rejections = new ArrayList<>();

  @GuardedBy("this")
  private Reply afterScript = SCRIPT_ENDED;

  @GuardedBy("this")
  private Reply previous = Reply.text(".");

  @GuardedBy("this")
  private @Nullable Reply fixedRefreshReply;

  @GuardedBy("this")
  private Duration overloadedUntil = Duration.ZERO;

  @GuardedBy("this")
  private @Nullable Integer contextWindow;

  @GuardedBy("this")
  private int lastCached;

  @GuardedBy("this")
  private int serial;

  private FakeProvider(Supplier<Duration> clock) throws IOException {
    this.clock = clock;
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 1000);
    server.setExecutor(threads);
    server.createContext("/v1/messages", http -> serve(http, new AnthropicMessages()));
    server.createContext("/v1/chat/completions", http -> serve(http, new OpenAiChat()));
    server.createContext("/v1/responses", http -> serve(http, new OpenAiResponses()));
  }

  /** Starts a provider on a free loopback port, in real time. */
  public static FakeProvider start() throws IOException {
    return start(Stopwatch.createStarted()::elapsed);
  }

  /**
   * Starts a provider whose cache and overloads follow a clock, such as a {@link SettlingClock}.
   */
  public static FakeProvider start(Supplier<Duration> clock) throws IOException {
    FakeProvider provider = new FakeProvider(clock);
    provider.server.start();
    return provider;
  }

  /** Returns the server's address, without {@code /v1}. */
  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Adds replies to the script. Each request that is not rejected takes the next one. */
  public synchronized void script(Reply... replies) {
    Collections.addAll(script, replies);
  }

  /** Sets the reply to every request after the script's end, which is a 400 by default. */
  public synchronized void afterScript(Reply reply) {
    afterScript = reply;
  }

  /**
   * Sets the reply to every request that holds {@code text} after the model's last reply. Such a
   * request takes nothing from the script.
   */
  public synchronized void whenAsked(String text, Reply reply) {
    repliesByText.put(text, reply);
  }

  /** Answers every request with {@link Reply#overloaded()} from now until that time has passed. */
  public synchronized void overloadFor(Duration time) {
    overloadedUntil = clock.get().plus(time);
  }

  /** Sets how many tokens a prompt may have, at four characters to a token, for every model. */
  public synchronized void contextWindow(int tokens) {
    checkArgument(tokens > 0, "a context window must be positive, not %s", tokens);
    contextWindow = tokens;
  }

  /** Returns the requests that were not rejected, refreshes included, in order of arrival. */
  public synchronized List<Exchange> exchanges() {
    return List.copyOf(exchanges);
  }

  /** Returns the error message for each request that the real service would have rejected. */
  public synchronized List<String> rejections() {
    return List.copyOf(rejections);
  }

  /** Forgets the exchanges, the rejections and what is left of the script. The rest stays. */
  public synchronized void reset() {
    exchanges.clear();
    rejections.clear();
    script.clear();
    afterScript = SCRIPT_ENDED;
  }

  /** Answers every refresh from now on with an error. */
  public synchronized void refuseRefreshes() {
    fixedRefreshReply = Reply.error(400, "refreshes are refused");
  }

  /** Answers every refresh from now on with no content, as when the model spends it on thought. */
  public synchronized void answerRefreshesWithNothing() {
    fixedRefreshReply = Reply.empty();
  }

  /** Empties the cache, as a provider may at any time. */
  public synchronized void evict() {
    cache.clear();
  }

  /**
   * Caches for five minutes even when a request asks for an hour, as happens behind a proxy that
   * drops that part of the request.
   */
  public synchronized void ignoreLongRetention() {
    cache.limitLifetime(SHORT_LIFETIME);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange http, WireFormat format) throws IOException {
    try {
      JsonNode request = parse(http.getRequestBody().readAllBytes(), format);
      Answer answer = answer(request, format.read(request), format);
      answer.reply().delivery.send(http, format, answer, request.path("stream").asBoolean());
    } catch (Rejection rejection) {
      synchronized (this) {
        rejections.add(rejection.error.message());
      }
      Delivery.sendError(http, format, rejection.error);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
    // The exchange stays open after an exception, because closing it would give a broken reply a
    // clean end.
    http.close();
  }

  private static JsonNode parse(byte[] body, WireFormat format) throws IOException {
    if (body.length > format.maxRequestBytes()) {
      throw new Rejection(new ApiError(413, "Request exceeds the maximum size"));
    }
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw new Rejection("The request body is not valid JSON: " + e.getOriginalMessage());
    }
  }

  private synchronized Answer answer(JsonNode request, Prompt prompt, WireFormat format) {
    int window = requireNonNullElse(contextWindow, format.contextWindow(prompt.model()));
    if (prompt.tokens() > window) {
      throw format.tooLong(prompt.tokens(), window);
    }
    Duration now = clock.get();
    Reply reply = now.compareTo(overloadedUntil) < 0 ? Reply.overloaded() : nextReply(prompt);
    Tokens tokens = Tokens.NONE;
    boolean miss = false;
    if (reply.error == null) {
      tokens = cache.use(prompt, now);
      miss = tokens.read() < lastCached;
      lastCached = tokens.read() + tokens.written();
      previous = reply;
    }
    exchanges.add(new Exchange(now, prompt, tokens, miss));
    return new Answer(++serial, request, prompt, reply, tokens);
  }

  private synchronized Reply nextReply(Prompt prompt) {
    if (prompt.isRefresh()) {
      return requireNonNullElse(fixedRefreshReply, previous).asRefresh();
    }
    for (Map.Entry<String, Reply> rule : repliesByText.entrySet()) {
      if (prompt.asks(rule.getKey())) {
        return rule.getValue();
      }
    }
    return requireNonNullElse(script.poll(), afterScript);
  }
}
