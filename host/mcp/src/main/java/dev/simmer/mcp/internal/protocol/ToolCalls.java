package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Elicitation.Question;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.mcp.internal.messages.ToolRequest;
import dev.simmer.mcp.internal.tasks.SessionTasks;
import dev.simmer.mcp.internal.tasks.Task;
import dev.simmer.mcp.internal.tasks.TaskId;
import dev.simmer.mcp.internal.transport.ClientRequests;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolResult;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.server.McpAsyncNotifier;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/**
 * Serves {@code tools/call}. No thread waits for a call's result, so slow calls cannot use up the
 * threads that quick ones need.
 *
 * <p>A classic client is asked for an approval by a request of the server's, while its call goes on
 * waiting. A modern client can be asked only in a result. It then either gets a task that holds the
 * question, or the call is paused until the client repeats its request with the answer.
 */
final class ToolCalls {
  /** A call has an id only if it may become a task. */
  private record Running(
      ToolRequest request,
      Call call,
      Optional<String> callId,
      CompletableFuture<Question> asked,
      ProgressReports progress) {}

  private record Paused(Running running, Question question) {}

  private final Session session;
  private final HostClock clock;
  private final SessionTasks tasks;
  private final Roots roots;
  private final Wakes wakes;
  private final UnaskedApprovals unasked;
  private final Set<Call> waiting = ConcurrentHashMap.newKeySet();

  /** By their request state, which is random and works once. */
  private final Map<String, Paused> paused = new ConcurrentHashMap<>();

  private volatile boolean aborting;

  ToolCalls(
      Session session,
      HostClock clock,
      SessionTasks tasks,
      Roots roots,
      Wakes wakes,
      UnaskedApprovals unasked) {
    this.session = session;
    this.clock = clock;
    this.tasks = tasks;
    this.roots = roots;
    this.wakes = wakes;
    this.unasked = unasked;
  }

  @SuppressWarnings(
      "deprecation") // Roots are deprecated in 2026-07-28, but clients still offer them.
  Mono<Result> handle(
      McpRequestContext context, Map<?, ?> params, @Nullable McpAsyncNotifier notifier) {
    ToolRequest request = ToolRequest.of(params);
    try {
      session.holdAgain();
    } catch (StoreException takenElsewhere) {
      String why = "Nothing was run, because another host has taken this session. ";
      return Mono.just(new Results(ToolResult.error(why + takenElsewhere.getMessage())).build());
    } catch (IllegalStateException over) {
      return Mono.just(
          new Results(ToolResult.error("Nothing was run: " + over.getMessage())).build());
    }
    wakes.called(context.meta());
    Object answer = Elicitation.response(params, Elicitation.KEY);
    if (params.get("requestState") instanceof String state && !unasked.answer(state, answer)) {
      return resume(context, state, answer, notifier);
    }
    if (context.clientCapabilities().supportsRoots() && roots.claimQuestion()) {
      return Mono.just(InputRequiredResult.builder().listRoots(Roots.KEY).build());
    }
    roots.follow(Elicitation.response(params, Roots.KEY));
    Optional<Result> question = unasked.ask(context, user());
    if (question.isPresent()) {
      return Mono.just(question.get());
    }
    if (request.awaitsEndings() && tasks.willDeliverAll(request.jobIds())) {
      String advice = "The result comes by itself, as a task. Go on, or end your turn.";
      return Mono.just(new Results(ToolResult.of(advice)).build());
    }
    return Mono.fromFuture(roots.known())
        .then(
            Mono.defer(
                () -> {
                  // The watch begins first, or a cancellation while the call starts would be
                  // missed.
                  CompletableFuture<?> cancelled = wakes.silentCancellation(request);
                  return await(context, start(context, request), notifier, cancelled);
                }));
  }

  /** Aborts every call that has no result yet, and any that is only now starting. */
  void abortAll() {
    aborting = true;
    waiting.forEach(Call::cancel);
    paused.keySet().forEach(this::forget);
  }

  private Running start(McpRequestContext context, ToolRequest request) {
    CompletableFuture<Question> asked = new CompletableFuture<>();
    ProgressReports progress = new ProgressReports(clock);
    Call.Builder call =
        request
            .newCall(session)
            .attribute(ToolRequest.META, context.meta())
            .onProgress(progress::report);
    wakes.attachHookInput(call);
    if (context.clientCapabilities().supportsElicitationForm()) {
      Consumer<Question> ask =
          DualEraServer.isClassic(context)
              ? question -> question.ask(ClientRequests.of(context))
              : asked::complete;
      call.onApproval(approval -> question(approval).ifPresent(ask));
    }
    Optional<String> callId =
        tasks.isUsedBy(context) ? Optional.of(TaskId.newCallId()) : Optional.empty();
    callId.ifPresent(call::id);
    return new Running(request, call.start(), callId, asked, progress);
  }

  private Optional<Question> question(Approval approval) {
    return Elicitation.question(approval, user());
  }

  private Optional<String> user() {
    return session.extensionContext().attribute(Attribute.USER);
  }

  private Mono<Result> resume(
      McpRequestContext context,
      String state,
      @Nullable Object answer,
      @Nullable McpAsyncNotifier notifier) {
    Paused call = paused.remove(state);
    if (call == null) {
      throw McpException.invalidParams("This requestState is unknown, or was used already.");
    }
    if (answer != null) {
      call.question().apply(answer);
    }
    return await(
        context, call.running(), notifier, wakes.silentCancellation(call.running().request()));
  }

  private Mono<Result> await(
      McpRequestContext context,
      Running running,
      @Nullable McpAsyncNotifier notifier,
      CompletableFuture<?> cancelled) {
    Call call = running.call();
    waiting.add(call);
    if (aborting) {
      call.cancel();
    }
    if (notifier != null) {
      running.progress().sendTo(notifier, call);
    }
    CompletableFuture<?> news =
        running.asked().isDone() && openQuestion(context, running).isEmpty()
            ? call.result()
            : CompletableFuture.anyOf(call.result(), running.asked());
    return Mono.fromFuture(news)
        .doOnSuccess(ready -> running.progress().stop())
        .doOnCancel(running.progress()::stop)
        .doFinally(
            signal -> {
              waiting.remove(call);
              // Cancel here rather than in doOnCancel, which runs while a result can still pass
              // down the chain. The aborted call's result would then collect the unseen events for
              // a reply that is never sent, and they would be lost.
              if (signal == SignalType.CANCEL) {
                giveUp(call);
              }
            })
        .takeUntilOther(Mono.fromFuture(cancelled))
        .map(ready -> outcome(context, running))
        .switchIfEmpty(
            Mono.fromSupplier(() -> new Results(ToolResult.error("Cancelled.")).build()));
  }

  /** Returns the approval for which this reply has to ask, if there is one. */
  private Optional<Question> openQuestion(McpRequestContext context, Running running) {
    if (DualEraServer.isClassic(context)
        || !context.clientCapabilities().supportsElicitationForm()) {
      return Optional.empty();
    }
    // The hand-off can come before the question has been passed on, so the session is asked.
    Optional<String> id = running.call().job().map(JobHandle::id);
    return session.approvals().stream()
        .filter(approval -> id.equals(Optional.of(approval.jobId())))
        .findFirst()
        .flatMap(this::question);
  }

  private Result outcome(McpRequestContext context, Running running) {
    Call call = running.call();
    Receipts receipts = Receipts.of(context);
    Optional<String> taskCallId = running.callId().filter(id -> tasks.isUsedBy(context));
    if (!call.result().isDone() || call.wasHandedOff()) {
      Optional<Question> question =
          openQuestion(context, running)
              .or(
                  () ->
                      call.result().isDone()
                          ? Optional.empty()
                          : Optional.of(running.asked().join()));
      if (question.isPresent()) {
        return taskCallId.isPresent()
            ? tasks.createAsking(call, taskCallId.get(), question.get(), receipts)
            : pause(running, question.get(), receipts);
      }
    }
    ToolResult result = call.result().join();
    String name = running.request().name();
    if (result.isError() && session.tools().stream().noneMatch(tool -> tool.name().equals(name))) {
      throw McpException.invalidParams(result.text());
    }
    // A job that waits for input does not become a task. The model does not see a task's notice,
    // and only the model can answer the prompt.
    boolean canBeTask = call.job().filter(job -> !job.isWaitingForInput()).isPresent();
    boolean awaited = call.wasAutoDetached() && !running.request().asksForBackground();
    if (!aborting && awaited && canBeTask && taskCallId.isPresent()) {
      return tasks.create(call, taskCallId.get(), result, receipts);
    }
    receipts.add(call);
    Results reply = new Results(wakes.replying(running.request(), call, result));
    lateAnswer(running).ifPresent(reply::addText);
    roots.takeRemark().ifPresent(reply::addText);
    // A client that has hung up reads no more, so unseen events stay for the next holder.
    return aborting ? reply.build() : reply.addUnseenEvents(session, receipts).build();
  }

  /** A paused call's notice may have been written while the question was still open. */
  private static Optional<String> lateAnswer(Running running) {
    if (!running.asked().isDone() || !running.call().wasHandedOff()) {
      return Optional.empty();
    }
    return Optional.of(
        running.asked().join().approval().decision().getNow(false)
            ? "[It has been approved.]"
            : "[It was not approved, so nothing runs.]");
  }

  private Result pause(Running running, Question question, Receipts receipts) {
    String state = UUID.randomUUID().toString();
    paused.put(state, new Paused(running, question));
    receipts.onTakenBack(() -> forget(state));
    var unused =
        question
            .approval()
            .decision()
            .thenRun(() -> clock.schedule(Task.RETENTION, () -> forget(state)));
    return question.inputRequired(state);
  }

  private void forget(String state) {
    Paused call = paused.remove(state);
    if (call != null) {
      call.question().approval().dismiss("the client gave up the call.");
      giveUp(call.running().call());
    }
  }

  private static void giveUp(Call call) {
    call.cancel();
    call.takeBack();
  }
}
