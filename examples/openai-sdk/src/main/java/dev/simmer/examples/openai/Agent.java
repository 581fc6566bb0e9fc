package dev.simmer.examples.openai;

import static com.openai.core.ObjectMappers.jsonMapper;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.helpers.ResponseAccumulator;
import com.openai.models.responses.EasyInputMessage;
import com.openai.models.responses.FunctionTool;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseCreateParams.PromptCacheOptions;
import com.openai.models.responses.ResponseFunctionToolCall;
import com.openai.models.responses.ResponseIncludable;
import com.openai.models.responses.ResponseInputItem;
import com.openai.models.responses.ResponseInputItem.FunctionCallOutput;
import com.openai.models.responses.ResponseOutputItem;
import com.openai.models.responses.ResponseUsage;
import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.ModelRequest;
import dev.simmer.host.Session;
import dev.simmer.host.ToolDefinition;
import dev.simmer.host.Turn;
import dev.simmer.host.Usage;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.ttl.Model;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** An agent with a shell, on OpenAI's Responses API. It takes its task as its arguments. */
public final class Agent {
  /** GPT-5.6 and later cache each prompt for half an hour, without being asked to. */
  private static final Model MODEL = Model.of("openai", "gpt-6.1-sol");

  private static final String INSTRUCTIONS = "You work in a shell. Be brief.\n\n";

  private final OpenAIClient client;
  private final Session session;
  private final PrintStream out;
  private List<ResponseInputItem> history = List.of();

  private Agent(OpenAIClient client, Session session, PrintStream out) {
    this.client = client;
    this.session = session;
    this.out = out;
  }

  /** Works on the task, and exits once the model has dealt with the result of every job. */
  public static void main(String[] args) throws IOException, InterruptedException {
    OpenAIClient client = OpenAIOkHttpClient.fromEnv();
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
  static Agent join(OpenAIClient client, Session session, PrintStream out) {
    Agent agent = new Agent(client, session, out);
    session.selectModel(MODEL);
    session.onWake(events -> agent.takeTurn(events.message()));
    return agent;
  }

  /** Sends a message, and runs the model's tool calls until it makes no more. */
  synchronized void takeTurn(String text) throws IOException, InterruptedException {
    try (Turn turn = session.beginTurn()) {
      List<ResponseInputItem> items = new ArrayList<>(history);
      items.add(fromUser(text));
      List<ResponseInputItem> results;
      do {
        Response reply = ask(requestFor(items));
        if (!isWhole(reply)) {
          out.println("[No whole reply]");
          history = List.copyOf(items);
          return;
        }
        results = runTools(reply);
        for (ResponseOutputItem item : reply.output()) {
          item.reasoning().map(ResponseInputItem::ofReasoning).ifPresent(items::add);
          item.message().map(ResponseInputItem::ofResponseOutputMessage).ifPresent(items::add);
          item.functionCall().map(ResponseInputItem::ofFunctionCall).ifPresent(items::add);
        }
        items.addAll(results);
        // Only whole steps are kept, so a wake that fails can be tried again.
        history = List.copyOf(items);
      } while (!results.isEmpty());
    }
  }

  /**
   * Only a whole reply is kept and acted on. A call that was cut off must not run, and OpenAI
   * refuses every later request if the history holds reasoning that nothing follows.
   */
  private static boolean isWhole(Response reply) {
    List<ResponseOutputItem> output = reply.output();
    return reply.incompleteDetails().isEmpty()
        && !output.isEmpty()
        && !output.get(output.size() - 1).isReasoning();
  }

  private ResponseCreateParams requestFor(List<ResponseInputItem> items) throws IOException {
    ResponseCreateParams.Builder request =
        ResponseCreateParams.builder()
            .model(MODEL.id())
            .store(false) // The history is kept here, so the model's reasoning must come with it.
            .addInclude(ResponseIncludable.REASONING_ENCRYPTED_CONTENT)
            .instructions(INSTRUCTIONS + session.systemPrompt())
            .inputOfResponse(List.copyOf(items));
    for (ToolDefinition tool : session.tools()) {
      request.addTool(
          FunctionTool.builder()
              .name(tool.name())
              .description(tool.description())
              .parameters(jsonMapper().readValue(tool.inputSchema(), FunctionTool.Parameters.class))
              .strict(false) // Strict mode allows no optional argument.
              .build());
    }
    return request.build();
  }

  /** Streams the model's answer, and tells the session when the request starts and how it ends. */
  private Response ask(ResponseCreateParams request) throws IOException {
    ModelRequest report = session.requestStarted();
    try (var events = client.responses().createStreaming(request)) {
      ResponseAccumulator accumulator = ResponseAccumulator.create();
      events.stream()
          .map(accumulator::accumulate)
          .flatMap(event -> event.outputTextDelta().stream())
          .forEach(text -> out.print(text.delta()));
      out.println();
      Response reply = accumulator.response();
      if (reply.error().isPresent()) {
        throw new IOException(reply.error().get().message());
      }
      report.finished(usageOf(reply));
      session.keepWarm(() -> refresh(request));
      return reply;
    } finally {
      report.failed(); // Does nothing if the request has finished.
    }
  }

  /** Renews the cache: the same request as a prewarm, which generates nothing. */
  private Usage refresh(ResponseCreateParams request) {
    PromptCacheOptions prewarm = PromptCacheOptions.builder().prewarm(true).build();
    return usageOf(
        client.responses().create(request.toBuilder().promptCacheOptions(prewarm).build()));
  }

  /** Each call returns before the cache expires, with a result or with the notice of a hand-off. */
  private List<ResponseInputItem> runTools(Response reply) throws InterruptedException {
    List<ResponseInputItem> results = new ArrayList<>();
    for (ResponseOutputItem item : reply.output()) {
      if (item.isFunctionCall()) {
        ResponseFunctionToolCall call = item.asFunctionCall();
        String result =
            session
                .newCall(call.name())
                .id(call.callId())
                .arguments(call.arguments())
                .start()
                .await()
                .text();
        results.add(
            ResponseInputItem.ofFunctionCallOutput(
                FunctionCallOutput.builder().callId(call.callId()).output(result).build()));
      }
    }
    return results;
  }

  /** OpenAI's count of input tokens includes the cached ones, and Simmer's does not. */
  private static Usage usageOf(Response reply) {
    ResponseUsage tokens = reply.usage().orElseThrow();
    long read = tokens.inputTokensDetails().cachedTokens();
    long written = tokens.inputTokensDetails().cacheWriteTokens();
    return Usage.of(tokens.inputTokens() - read - written, tokens.outputTokens())
        .withCache(read, written);
  }

  private static ResponseInputItem fromUser(String text) {
    return ResponseInputItem.ofEasyInputMessage(
        EasyInputMessage.builder().role(EasyInputMessage.Role.USER).content(text).build());
  }
}
