package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import dev.simmer.boot.Conversations;
import dev.simmer.boot.Wait;
import dev.simmer.host.Approval;
import dev.simmer.host.Host;
import dev.simmer.host.JobView;
import dev.simmer.host.Jobs;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The lists of approvals and of waits. An operator reaches everyone's, and a user their own. */
@RestController
@RequestMapping("/api")
final class WaitsController {
  private static final int MOST_LISTED = 200;

  /** A call that waits for approval. {@code chat} is the id of its conversation. */
  record Question(Wait job, @Nullable String chat, String text) {}

  private final Jobs jobs;
  private final Conversations conversations;

  WaitsController(Host host, Conversations conversations) {
    this.jobs = host.jobs();
    this.conversations = conversations;
  }

  @GetMapping("/waits")
  List<Wait> waits(Authentication user) {
    return oldestFirst(visibleTo(user).unended()).map(Wait::of).toList();
  }

  @GetMapping("/approvals")
  List<Question> approvals(Authentication user) {
    return oldestFirst(visibleTo(user).inState(JobState.AWAITING_APPROVAL))
        .flatMap(job -> job.approval().map(asked -> question(job, asked)).stream())
        .toList();
  }

  @PostMapping("/waits/{sessionId}/{jobId}/{action}")
  void act(
      Authentication user,
      @PathVariable String sessionId,
      @PathVariable String jobId,
      @PathVariable String action) {
    Optional<JobView> job =
        jobs.get(new JobRef(sessionId, jobId))
            .filter(
                found ->
                    Users.isOperator(user) || found.user().equals(Optional.of(user.getName())));
    JobActions.perform(job, action, user.getName());
  }

  /** The store orders jobs by when they got their rows, which a command gets at its hand-off. */
  private Stream<JobView> oldestFirst(JobQuery query) {
    return jobs.find(query).stream().sorted(Comparator.comparing(JobView::startedAt));
  }

  private Question question(JobView job, Approval asked) {
    String chat = conversations.ofSession(job.ref().sessionId()).map(Chat::id).orElse(null);
    return new Question(Wait.of(job), chat, asked.text());
  }

  private static JobQuery visibleTo(Authentication user) {
    JobQuery all = JobQuery.latest(MOST_LISTED);
    return Users.isOperator(user) ? all : all.ofUser(user.getName());
  }
}
