package dev.simmer.boot.internal;

import dev.simmer.boot.ChatEvent;
import dev.simmer.host.Approval;
import dev.simmer.host.JobView;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.Progress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What subscribers have been told of a conversation's jobs and approvals. Not thread-safe. */
final class ShownJobs {
  /** The decision on another instance's job watches the store, so there is only one for each. */
  private record Question(ChatEvent.Approval event, CompletableFuture<Boolean> decision) {}

  private final Map<String, Question> asked = new LinkedHashMap<>();

  /** The view of another instance's job goes on showing its question until it is read again. */
  private final Set<String> decided = new HashSet<>();

  private Map<String, ChatEvent.Job> shown = Map.of();
  private List<JobView> views = List.of();

  /** Takes a new list of the jobs, and returns what has changed. */
  List<ChatEvent> update(List<JobView> jobs) {
    views = jobs;
    decided.retainAll(jobs.stream().map(JobView::id).toList());
    return look();
  }

  /** Looks again at the same jobs, which takes no query, and returns what has changed. */
  List<ChatEvent> look() {
    List<ChatEvent> changes = new ArrayList<>();
    for (Question question : List.copyOf(asked.values())) {
      if (question.decision().isDone()) {
        String jobId = question.event().jobId();
        asked.remove(jobId);
        decided.add(jobId);
        changes.add(new ChatEvent.Decision(jobId, question.decision().join()));
      }
    }
    Map<String, ChatEvent.Job> now = new LinkedHashMap<>();
    for (JobView view : views) {
      ChatEvent.Job job = snapshot(view);
      now.put(view.id(), job);
      if (!job.equals(shown.get(view.id()))) {
        changes.add(job);
      }
      view.approval()
          .filter(approval -> !asked.containsKey(view.id()) && !decided.contains(view.id()))
          .ifPresent(approval -> changes.add(ask(approval)));
    }
    shown = now;
    return changes;
  }

  /** Returns the events that bring a new subscriber up to date. */
  List<ChatEvent> state() {
    return Stream.<ChatEvent>concat(
            shown.values().stream(), asked.values().stream().map(Question::event))
        .toList();
  }

  void close() {
    asked.values().forEach(question -> question.decision().cancel(false));
    asked.clear();
  }

  private ChatEvent ask(Approval approval) {
    var event = new ChatEvent.Approval(approval.jobId(), approval.text());
    asked.put(approval.jobId(), new Question(event, approval.decision()));
    return event;
  }

  private static ChatEvent.Job snapshot(JobView job) {
    JobStatus status = job.status();
    Optional<Progress> progress = job.progress();
    return new ChatEvent.Job(
        job.id(),
        job.tool(),
        job.label(),
        status.toString(),
        job.isInBackground(),
        job.startedAt(),
        job.exitCode().stream().boxed().findAny().orElse(null),
        job.failed(),
        progress.map(Progress::toString).orElse(null),
        progress.flatMap(ShownJobs::fraction).orElse(null),
        job.otherHost().orElse(null));
  }

  private static Optional<Double> fraction(Progress progress) {
    double total = progress.total().orElse(0);
    return total == 0 ? Optional.empty() : Optional.of(Math.min(1, progress.done() / total));
  }
}
