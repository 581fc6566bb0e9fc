package dev.simmer.mcp.internal.tasks;

import dev.simmer.host.Host;
import dev.simmer.host.JobView;
import dev.simmer.host.inbox.JobState;
import dev.simmer.mcp.internal.messages.Elicitation;
import dev.simmer.mcp.internal.messages.Receipts;
import dev.simmer.mcp.internal.messages.Results;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A task that another host created, or an earlier run of this one. It is what its row says. */
public record StoredTask(Host host, TaskId id, JobView job, SessionAccess access) implements Task {
  /** Returns the task, if the store has it. The caller has checked whose session it is in. */
  public static Optional<Task> find(Host host, TaskId id, SessionAccess access) {
    Optional<JobView> job = look(host, id);
    if (job.filter(JobView::isVacant).isPresent()) {
      // Whoever holds the session resumes the job, or records it as lost.
      access.ifHeld(session -> {});
      job = look(host, id);
    }
    return job.map(found -> new StoredTask(host, id, found, access));
  }

  private static Optional<JobView> look(Host host, TaskId id) {
    return host.hasStore()
        ? host.jobs().get(id.job()).filter(job -> job.callId().equals(Optional.of(id.callId())))
        : Optional.empty();
  }

  @Override
  public TaskState state() {
    TaskState working = TaskState.working(id, job.startedAt(), job.id() + " is still running.");
    Instant now = host.clock().instant();
    if (job.state() == JobState.ENDED) {
      // A job that has just ended on this host may have yet to be written.
      return host.jobs()
          .result(id.job())
          .map(result -> working.ended(job.status(), result, now))
          .orElse(working);
    } else if (job.isWaitingForInput()) {
      return working.completed(new Results(TaskState.promptNotice(job.id())), now);
    }
    return question().map(asked -> working.asking(asked.approval())).orElse(working);
  }

  @Override
  public CompletableFuture<?> mayHaveChanged() {
    CompletableFuture<Boolean> due = new CompletableFuture<>();
    host.clock().schedule(POLL_INTERVAL, () -> host.clock().execute(() -> due.complete(true)));
    return due;
  }

  @Override
  public void answer(@Nullable Object response) {
    if (response != null) {
      question().ifPresent(asked -> asked.apply(response));
    }
  }

  @Override
  public void cancel() {
    if (job.state() != JobState.ENDED && !job.isWaitingForInput()) {
      job.stop(Elicitation.person(job.user()));
    }
  }

  @Override
  public void shownIn(Receipts reply) {
    if (job.state() == JobState.ENDED && TaskState.showsResultOf(job.status())) {
      access.ifHeld(session -> reply.add(session.showEnding(job.id())));
    }
  }

  private Optional<Elicitation.Question> question() {
    return job.approval().flatMap(approval -> Elicitation.question(approval, job.user()));
  }
}
