package dev.simmer.mcp.internal.tasks;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Call;
import dev.simmer.host.Host;
import dev.simmer.host.JobView;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.time.HostClock;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.ToolResult;
import io.modelcontextprotocol.modern.McpSchema.Result;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tasks that this host has created in one session. */
public final class SessionTasks {
  /**
   * An ending stays in memory until it counts as seen, so only this many wait for their clients. An
   * older one can be fetched like any other, but would not come as an event if nobody did.
   */
  private static final int MOST_UNFETCHED = 32;

  private final Host host;
  private final HostClock clock;
  private final Session session;
  private final SessionAccess access;
  private final boolean offered;

  @GuardedBy("this")
  private final Map<TaskId, RunningTask> running = new HashMap<>();

  @GuardedBy("this")
  private final Map<TaskId, Kept> finished = new HashMap<>();

  /** What the final states show that no reply has carried yet, oldest first. */
  @GuardedBy("this")
  private final Map<TaskId, Receipts> unfetched = new LinkedHashMap<>();

  private record Kept(FinishedTask task, HostClock.Timer expiry) {}

  public SessionTasks(Host host, Session session, SessionAccess access, boolean offered) {
    this.host = host;
    this.session = session;
    this.access = access;
    this.offered = offered;
    clock = host.clock();
  }

  public boolean isUsedBy(McpRequestContext request) {
    return offered && TasksFeature.isDeclaredBy(request);
  }

  /** Returns one of the session's tasks, whichever host created it. */
  public Optional<Task> find(TaskId id) {
    return id.job().sessionId().equals(session.id())
        ? own(id).or(() -> StoredTask.find(host, id, access))
        : Optional.empty();
  }

  /**
   * Returns whether open tasks stand for all of these jobs, or with no ids for all running ones.
   */
  public boolean willDeliverAll(List<?> jobIds) {
    List<String> open = runningTasks().stream().map(id -> id.job().jobId()).toList();
    if (open.isEmpty()) {
      return false;
    }
    return jobIds.isEmpty()
        ? session.extensionContext().jobs().stream()
            .filter(JobHandle::isAlive)
            .allMatch(job -> open.contains(job.id()))
        : jobIds.stream().map(String::valueOf).allMatch(open::contains);
  }

  /**
   * Creates a task for a handed-off call, and returns the result that is sent in place of {@code
   * notice}.
   */
  public Result create(Call call, String callId, ToolResult notice, Receipts reply) {
    return add(call, callId, notice, Optional.empty(), reply);
  }

  /** Creates a task that puts a call's question to the client's user, and then goes on as usual. */
  public Result createAsking(
      Call call, String callId, Elicitation.Question question, Receipts reply) {
    String jobId = question.approval().jobId();
    reply.onTakenBack(() -> question.approval().dismiss("the client gave up the call."));
    ToolResult notice =
        ToolResult.of(jobId + " needs a person's approval.").withDetail("id", jobId);
    return add(call, callId, notice, Optional.of(question), reply);
  }

  /** Gives up all tasks. Each ending that no client has had comes as an ordinary event. */
  public void abandon() {
    runningTasks().forEach(this::drop);
    finishedTasks().forEach(this::drop);
  }

  private Result add(
      Call call,
      String callId,
      ToolResult notice,
      Optional<Elicitation.Question> question,
      Receipts reply) {
    TaskId id = new TaskId(callId, new JobRef(session.id(), call.job().orElseThrow().id()));
    Instant createdAt = host.jobs().get(id.job()).map(JobView::startedAt).orElse(clock.instant());
    TaskState working = TaskState.working(id, createdAt, notice.text());
    RunningTask task = new RunningTask(call, working, question, clock, access);
    synchronized (this) {
      running.put(id, task);
    }
    // A client that never learns of the task will not fetch it.
    reply.onTakenBack(() -> drop(id));
    task.follow(outcome -> outcome.ifPresentOrElse(known -> finish(id, known), () -> drop(id)));
    return new TaskResult("task", working.fields(), Map.of(Results.DETAILS, notice.details()));
  }

  private void finish(TaskId id, RunningTask.Outcome outcome) {
    boolean showsEnding = outcome.showsEnding();
    FinishedTask task = new FinishedTask(outcome.state(), reply -> show(id, showsEnding, reply));
    if (!keep(id, task, outcome.receipts())) {
      task.discard();
    }
    oneTooMany().ifPresent(oldest -> clock.execute(oldest::acknowledge));
  }

  /** Returns false if the task has been given up meanwhile. */
  private synchronized boolean keep(TaskId id, FinishedTask task, Receipts receipts) {
    if (running.remove(id) == null) {
      return false;
    }
    finished.put(id, new Kept(task, clock.schedule(Task.RETENTION, () -> drop(id))));
    unfetched.put(id, receipts);
    return true;
  }

  private synchronized Optional<Receipts> oneTooMany() {
    return unfetched.size() > MOST_UNFETCHED
        ? takeUnfetched(unfetched.keySet().iterator().next())
        : Optional.empty();
  }

  /** A reply that is lost turns the ending into an event, which a later reply then withdraws. */
  private void show(TaskId id, boolean showsEnding, Receipts reply) {
    takeUnfetched(id).ifPresent(reply::add);
    access.ifHeld(
        held -> {
          if (showsEnding) {
            reply.add(held.showEnding(id.job().jobId()));
          }
        });
  }

  private void drop(TaskId id) {
    RunningTask wasRunning;
    Kept wasFinished;
    synchronized (this) {
      wasRunning = running.remove(id);
      wasFinished = finished.remove(id);
    }
    if (wasRunning != null) {
      wasRunning.abandon();
    } else if (wasFinished != null) {
      wasFinished.expiry().cancel();
      wasFinished.task().discard();
      takeUnfetched(id).ifPresent(Receipts::takeBack);
    }
  }

  private synchronized Optional<Task> own(TaskId id) {
    Kept kept = finished.get(id);
    return Optional.ofNullable(kept == null ? running.get(id) : kept.task());
  }

  private synchronized Optional<Receipts> takeUnfetched(TaskId id) {
    return Optional.ofNullable(unfetched.remove(id));
  }

  private synchronized List<TaskId> runningTasks() {
    return List.copyOf(running.keySet());
  }

  private synchronized List<TaskId> finishedTasks() {
    return List.copyOf(finished.keySet());
  }
}
