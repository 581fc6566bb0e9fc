package dev.simmer.examples.anthropic;

import static com.anthropic.core.ObjectMappers.jsonMapper;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.helpers.MessageAccumulator;
import com.anthropic.models.messages.CacheControlEphemeral;
import com.anthropic.models.messages.ContentBlock;
import com.anthropic.models.messages.ContentBlockParam;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.MessageParam;
import com.anthropic.models.messages.StopReason;
import com.anthropic.models.messages.Tool;
import com.anthropic.models.messages.ToolResultBlockParam;
import com.anthropic.models.messages.ToolUseBlock;
import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.ModelRequest;
import dev.simmer.host.Session;
import dev.simmer.host.ToolDefinition;
import dev.simmer.host.Turn;
import dev.simmer.host.Usage;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.ttl.Model;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** An agent with a shell, on Anthropic's Messages API. It takes its task as its arguments. */
public final class Agent {
  private static final Model MODEL = Model.of("anthropic", "claude-sonnet-5-5");
  private static final String INSTRUCTIONS = "You work in a shell. Be brief.\n\n";

  private final AnthropicClient client;
  private final Session session;
  private final PrintStream out;
  private List<MessageParam> history = List.of();

  private Agent(AnthropicClient client, Session session, PrintStream out) {
    this.client = client;
    this.session = session;
    this.out = out;
  }

  /** Works on the task, and exits once the model has dealt with the result of every job. */
  public static void main(String[] args) throws IOException, InterruptedException {
    AnthropicClient client = AnthropicOkHttpClient.fromEnv();
    try (Host host =
            Host.builder().plugin(new TerminalPlugin()).plugin(new BashTimeoutPlugin()).build();
        Session session = host.newSession().open()) {
      join(client, session, System.out).takeTurn(String.join(" ", args));
      session.awaitNothingOwed();
      System.out.println(session.ledger());
    } finally {
      client.close();
    }
  }

  /** Returns an agent that the session wakes when a background job has news. */
  static Agent join(AnthropicClient client, Session session, PrintStream out) {
    Agent agent = new Agent(client, session, out);
    session.selectModel(MODEL);
    session.onWake(events -> agent.takeTurn(events.message()));
    return agent;
  }

  /** Sends a message, and runs the model's tool calls until it makes no more. */
  synchronized void takeTurn(String text) throws IOException, InterruptedException {
    try (Turn turn = session.beginTurn()) {
      List<MessageParam> messages = new ArrayList<>(history);
      messages.add(MessageParam.ofUser(text));
      List<ContentBlockParam> results;
      do {
        Message reply = ask(requestFor(messages));
        if (!isWhole(reply)) {
          out.println("[No whole reply: " + reply.stopReason().orElseThrow() + "]");
          // A message that was refused would be refused again in every later request.
          if (!reply.stopReason().orElseThrow().equals(StopReason.REFUSAL)) {
            history = List.copyOf(messages);
          }
          return;
        }
        results = runTools(reply);
        messages.add(reply.toParam());
        if (!results.isEmpty()) {
          messages.add(MessageParam.ofUserOfContentBlockParams(results));
        }
        // Only whole steps are kept, so a wake that fails can be tried again.
        history = List.copyOf(messages);
      } while (!results.isEmpty());
    }
  }

  /**
   * Only a whole reply is kept and acted on. The arguments of a call that was cut off may look
   * complete, and Anthropic refuses every later request if the history holds an empty reply.
   */
  private static boolean isWhole(Message reply) {
    StopReason stop = reply.stopReason().orElseThrow();
    boolean hasText =
        reply.content().stream()
            .anyMatch(block -> block.isText() && !block.asText().text().isBlank());
    return stop.equals(StopReason.TOOL_USE) || (stop.equals(StopReason.END_TURN) && hasText);
  }

  private MessageCreateParams requestFor(List<MessageParam> messages) throws IOException {
    MessageCreateParams.Builder request =
        MessageCreateParams.builder()
            .model(MODEL.id())
            .maxTokens(16_000)
            .cacheControl(CacheControlEphemeral.builder().build()) // Caches the whole prompt.
            .system(INSTRUCTIONS + session.systemPrompt())
            .messages(messages);
    for (ToolDefinition tool : session.tools()) {
      request.addTool(
          Tool.builder()
              .name(tool.name())
              .description(tool.description())
              .inputSchema(jsonMapper().readValue(tool.inputSchema(), Tool.InputSchema.class))
              .build());
    }
    return request.build();
  }

  /** Streams the model's answer, and tells the session when the request starts and how it ends. */
  private Message ask(MessageCreateParams request) {
    ModelRequest report = session.requestStarted();
    try (var events = client.messages().createStreaming(request)) {
      MessageAccumulator reply = MessageAccumulator.create();
      events.stream()
          .map(reply::accumulate)
          .flatMap(event -> event.contentBlockDelta().flatMap(each -> each.delta().text()).stream())
          .forEach(delta -> out.print(delta.text()));
      out.println();
      report.finished(usageOf(reply.message()));
      session.keepWarm(() -> refresh(request));
      return reply.message();
    } finally {
      report.failed(); // Does nothing if the request has finished.
    }
  }

  /** Renews the cache: the same request with no room for output, which cannot be streamed. */
  private Usage refresh(MessageCreateParams request) {
    return usageOf(client.messages().create(request.toBuilder().maxTokens(0).build()));
  }

  /** Each call returns before the cache expires, with a result or with the notice of a hand-off. */
  private List<ContentBlockParam> runTools(Message reply) throws IOException, InterruptedException {
    List<ContentBlockParam> results = new ArrayList<>();
    for (ContentBlock block : reply.content()) {
      if (block.isToolUse()) {
        ToolUseBlock call = block.asToolUse();
        String arguments = jsonMapper().writeValueAsString(call._input());
        ToolResult result =
            session.newCall(call.name()).id(call.id()).arguments(arguments).start().await();
        results.add(
            ContentBlockParam.ofToolResult(
                ToolResultBlockParam.builder()
                    .toolUseId(call.id())
                    .content(result.text())
                    .isError(result.isError())
                    .build()));
      }
    }
    return results;
  }

  /** Anthropic's count of input tokens leaves out the cached ones, as Simmer's does. */
  private static Usage usageOf(Message reply) {
    var tokens = reply.usage();
    return Usage.of(tokens.inputTokens(), tokens.outputTokens())
        .withCache(
            tokens.cacheReadInputTokens().orElse(0L), tokens.cacheCreationInputTokens().orElse(0L));
  }
}
