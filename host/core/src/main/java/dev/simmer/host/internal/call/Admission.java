package dev.simmer.host.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.hash.HashCode;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.StoreException;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.job.Question;
import dev.simmer.host.internal.job.TrackedJob;
import dev.simmer.host.internal.job.Wording;
import dev.simmer.host.internal.output.masking.MaskedLogger;
import dev.simmer.host.internal.plugins.RegisteredTool;
import dev.simmer.host.internal.schema.ArgumentBinder;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.host.internal.toolbox.HostCall;
import dev.simmer.host.internal.toolbox.Toolbox;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.Tool;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Takes each of a session's calls from a model's raw arguments to a running job, or a refusal. */
public final class Admission {
  private static final Logger LOG = MaskedLogger.of(Admission.class);

  private final ExtensionContext context;
  private final HostClock clock;
  private final ToolboxSlot toolboxes;
  private final Waits waits;
  private final PastDurations pastDurations;

  private final CallReplies.Recipients recipients;
  private final Supplier<Optional<Consumer<Question>>> sessionAsker;
  private final AtomicLong calls = new AtomicLong();

  public Admission(
      ExtensionContext context,
      HostClock clock,
      ToolboxSlot toolboxes,
      Waits waits,
      PastDurations pastDurations,
      CallReplies.Recipients recipients,
      Supplier<Optional<Consumer<Question>>> sessionAsker) {
    this.sessionAsker = sessionAsker;
    this.context = context;
    this.clock = clock;
    this.toolboxes = toolboxes;
    this.waits = waits;
    this.pastDurations = pastDurations;
    this.recipients = recipients;
  }

  public StartedCall start(CallRequest request) {
    try (ToolboxSlot.Lease lease = toolboxes.lease()) {
      return new Attempt(lease.toolbox(), request, Optional.empty()).start();
    }
  }

  long nextCallNumber() {
    return calls.incrementAndGet();
  }

  /** Takes a call that was waiting for approval on another host through this host's checks. */
  RunningCall askAgain(Toolbox toolbox, JobRecord claimed, String argumentsJson) {
    CallRequest request =
        CallRequest.unattended(claimed.origin(), () -> ArgumentBinder.parse(argumentsJson));
    return new Attempt(toolbox, request, Optional.of(claimed)).admit();
  }

  /** One call on its way in. A refusal reports the arguments as far as they were read. */
  private final class Attempt {
    private final Toolbox toolbox;
    private final CallRequest request;
    private final Optional<JobRecord> resumed;
    private final Duration arrival = clock.now();
    private final Optional<Duration> untilDeadline = waits.cache().untilDeadline();
    private HostCall call;

    /** The person who may not approve the call. */
    private @Nullable String notBy;

    Attempt(Toolbox toolbox, CallRequest request, Optional<JobRecord> resumed) {
      this.resumed = resumed;
      this.request = request;
      this.toolbox = toolbox;
      call =
          HostCall.withoutArguments(nextCallNumber(), request.tool(), context)
              .madeBy(request.caller());
    }

    StartedCall start() {
      RunningCall admitted;
      try {
        admitted = admit();
      } catch (ToolException | StoreException e) {
        return refuse(String.valueOf(e.getMessage()));
      } catch (Throwable e) {
        LOG.warn("A plugin failed while it examined a call of {}", call.tool(), e);
        return refuse("Refused, because a plugin failed while it examined the call: " + e);
      }
      return admitted.start();
    }

    RunningCall admit() {
      return admit(toolbox.tool(call.tool()).orElseThrow(this::unknownTool));
    }

    private <A> RunningCall admit(RegisteredTool<A> tool) {
      ToolSpec<A> spec = tool.spec();
      Tool<A> code = tool.tool();
      List<ToolHook> hooks = toolbox.generation().hooks();
      call = call.with(spec, tool.binder().normalize(request.arguments().get()));
      checkSize();
      // A person may have approved these very arguments, so they are not rewritten again.
      boolean wasShown = earlierQuestion().filter(asked -> !asked.call().isEmpty()).isPresent();
      for (ToolHook hook : wasShown ? List.<ToolHook>of() : hooks) {
        Map<String, Object> rewritten = ContextLoader.call(hook, () -> hook.rewrite(call));
        if (!rewritten.equals(call.arguments())) {
          call = call.with(spec, tool.binder().normalize(rewritten));
        }
      }
      A arguments = ContextLoader.call(code, () -> tool.binder().bind(call.arguments()));
      hooks.forEach(hook -> ContextLoader.run(hook, () -> hook.check(call)));
      Timing asked = ContextLoader.call(code, () -> spec.timing(arguments));
      Optional<String> question = question(hooks);
      // A brief call cannot be handed off, and a person may take long.
      Timing timing = question.isPresent() && asked.isBrief() ? Timing.standard() : asked;
      Optional<HashCode> command = PastDurations.keyOf(call);
      Wait wait =
          resumed.isPresent()
              ? Wait.none(arrival)
              : waits.of(arrival, untilDeadline, toolbox, spec, timing, context);
      TrackedJob job =
          resumed
              .map(claimed -> recipients.jobs().readmit(claimed, toolbox.secrets()))
              .orElseGet(() -> recipients.jobs().admit(call, timing.isBrief(), toolbox.secrets()));
      command.ifPresent(key -> rememberDuration(key, job));
      recipients.cache().follow(job, call, timing, question.isPresent());
      CallPlan plan =
          new CallPlan(
              request,
              call,
              tool,
              timing,
              wait,
              command.flatMap(pastDurations::of),
              question.map(reason -> approval(job, reason)),
              resumed);
      return new RunningCall(
          new CallResults(plan, job, toolboxes.sanitizer(toolbox, call), clock),
          recipients,
          running -> ContextLoader.call(code, () -> code.run(arguments, running)));
    }

    /** Returns why a person must approve the call, and refuses it if there is nobody to ask. */
    private Optional<String> question(List<ToolHook> hooks) {
      Set<String> reasons = new LinkedHashSet<>();
      for (ToolHook hook : hooks) {
        Optional<String> reason = ContextLoader.call(hook, () -> hook.question(call));
        reason.ifPresent(reasons::add);
        if (reason.isPresent() && ContextLoader.call(hook, () -> hook.needsAnotherApprover(call))) {
          notBy = requester();
        }
      }
      // A call that once needed approval never runs without it, even if the rules have changed.
      Optional<String> question =
          reasons.isEmpty()
              ? earlierQuestion().map(JobRecord.Question::reason)
              : Optional.of(String.join("\n", reasons));
      if (question.isEmpty() || resumed.isPresent()) {
        return question;
      } else if (asker().isEmpty()) {
        throw new ToolException(
            "Nothing was run. It needs a person's approval, and there is nobody to ask. "
                + question.get());
      }
      recipients.jobs().checkRoomToWait();
      return question;
    }

    private String requester() {
      return call.attribute(Attribute.USER)
          .orElseThrow(
              () ->
                  new ToolException(
                      "Nothing was run. It needs the approval of someone other than its user, and this session names no user."));
    }

    private Optional<Consumer<Question>> asker() {
      return request.asker().or(sessionAsker);
    }

    private Optional<JobRecord.Question> earlierQuestion() {
      return resumed.map(JobRecord::question);
    }

    private ApprovalWait approval(TrackedJob job, String reason) {
      Instant expiry =
          earlierQuestion()
              .map(JobRecord.Question::expiresAt)
              .orElse(clock.instant().plus(toolboxes.settings().approvalTimeout()));
      Question question =
          Question.of(
              job,
              call,
              reason,
              ArgumentBinder.write(call.arguments()),
              expiry,
              earlierQuestion().map(JobRecord.Question::notBy).orElse(notBy));
      job.ask(question);
      return new ApprovalWait(question, asker());
    }

    private void rememberDuration(HashCode command, TrackedJob job) {
      Tasks.after(
          job.whenEnded(),
          ending -> {
            if (ending.status() == JobStatus.EXITED) {
              job.activity().timeAtWork().ifPresent(took -> pastDurations.remember(command, took));
            }
          });
    }

    private void checkSize() {
      int limit = toolboxes.limits().commandBytes();
      for (String text : Iterables.concat(call.commands(), call.inputs())) {
        if (text.length() > limit || text.getBytes(UTF_8).length > limit) {
          throw new ToolException(
              "The command or input is over the limit of %s bytes (limits.commandBytes). Send it in smaller pieces."
                  .formatted(limit));
        }
      }
    }

    private ToolException unknownTool() {
      return new ToolException(
          "There is no tool \"%s\". The tools are: %s."
              .formatted(
                  Wording.label(toolbox.secrets().mask(call.tool())),
                  toolbox.tools().stream().map(tool -> tool.spec().name()).collect(joining(", "))));
    }

    private StartedCall refuse(String reason) {
      ToolResult refusal =
          toolboxes
              .sanitizer(toolbox, call)
              .prepare(ToolResult.error(reason).withDetail("refused", true));
      HostCall.Outcome outcome =
          new HostCall.Outcome(
              call, refusal, Optional.empty(), Optional.empty(), Optional.empty(), Duration.ZERO);
      toolbox.tellListeners(listener -> listener.onRefusal(outcome));
      CompletableFuture<ToolResult> result = CompletableFuture.completedFuture(refusal);
      return new StartedCall(
          result, result, null, Optional.empty(), recipients.inbox().newReceipt());
    }
  }
}
