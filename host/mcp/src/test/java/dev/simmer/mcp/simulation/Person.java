package dev.simmer.mcp.simulation;

import dev.simmer.host.Approval;
import dev.simmer.host.Completion;
import dev.simmer.host.JobView;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.inbox.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Someone at a dashboard, who gets whichever host the balancer picks, and expects it to work. */
final class Person {
  private record Following(SimulatedHost at, String jobId, CompletableFuture<?> done) {}

  private final World world;
  private final SplittableRandom random;
  private final List<Following> followed = new ArrayList<>();

  Person(World world, SplittableRandom random) {
    this.world = world;
    this.random = random;
  }

  void act(SimulatedHost at) {
    withJobs(
        at,
        jobs -> {
          List<JobView> asking = jobs.stream().filter(job -> job.approval().isPresent()).toList();
          int choice = random.nextInt(10);
          if (choice < 7 && !asking.isEmpty()) {
            answer(at, asking.get(0), choice < 6);
          } else if (choice < 5 && !world.history.awaitingCallbacks().isEmpty()) {
            callBack(at, world.history.awaitingCallbacks().get(0));
          } else if (!jobs.isEmpty()) {
            JobView job = jobs.get(random.nextInt(jobs.size()));
            switch (choice % 3) {
              case 0 -> follow(at, job);
              case 1 -> at.host.jobs().handOff(job.ref(), "ada");
              default -> stop(at, job);
            }
          }
        });
  }

  /**
   * Approves every call that asks, sends every callback, and stops the work that would never end.
   */
  void clearUp(SimulatedHost at) {
    withJobs(
        at,
        jobs -> {
          world.history.awaitingCallbacks().forEach(work -> callBack(at, work));
          for (JobView job : jobs) {
            if (job.approval().isPresent()) {
              answer(at, job, true);
            } else if (wouldNeverEnd(job)) {
              stop(at, job);
            }
          }
        });
  }

  void checkEveryFollowedJobWasSeenToEnd() {
    followed.stream()
        .filter(following -> !following.done().isDone() && !following.at().isStopping())
        .forEach(following -> world.history.fault("following never ended: " + following.jobId()));
  }

  /** A host may die between storing a callback's token and giving it out. */
  private boolean wouldNeverEnd(JobView job) {
    return world
        .history
        .workOf(job.id())
        .filter(work -> work.endless || (work.token == null && job.state() == JobState.PARKED))
        .isPresent();
  }

  private void withJobs(SimulatedHost at, Consumer<List<JobView>> action) {
    at.machine.run(
        () -> {
          Duration began = world.scheduler.now();
          try {
            List<JobRef> before = unendedInStore();
            List<JobView> jobs = at.host.jobs().find(JobQuery.latest(100).unended());
            List<JobRef> found = jobs.stream().map(JobView::ref).toList();
            // A host that has no thread for the query gives up on it after a while.
            if (isUntroubled(at, began.minusSeconds(10))
                && world.scheduler.now().equals(began)
                && unendedInStore().stream()
                    .filter(before::contains)
                    .anyMatch(ref -> !found.contains(ref) && !hasEnded(at, ref))) {
              world.history.fault("a job was not found: " + at.machine.name);
            }
            action.accept(jobs);
          } catch (StoreException e) {
            if (isUntroubled(at, began)) {
              throw e;
            }
          }
        });
  }

  private void answer(SimulatedHost at, JobView job, boolean yes) {
    Approval approval = job.approval().orElse(null);
    if (approval == null || at.machine.isDead()) {
      return;
    }
    Duration began = world.scheduler.now();
    History.Work work = world.history.work(WorkPlugin.nameIn(approval));
    boolean isFirst = !work.approvalWasSent && !work.refusalWasSent;
    work.approvalWasSent |= yes;
    work.refusalWasSent |= !yes;
    boolean accepted =
        yes
            ? at.host.jobs().approve(job.ref(), "ada")
            : at.host.jobs().refuse(job.ref(), "ada", "");
    // A host that cannot reach the store takes its own first answer for the first of all.
    if (accepted && isUntroubled(at, began) && world.scheduler.now().equals(began)) {
      world.history.answered(work.name, yes, at.machine);
    } else if (!accepted
        && isFirst
        && isUntroubled(at, began)
        && awaitsAnswer(job)
        && !work.stopWasSent) {
      world.history.fault("a question could not be answered: " + work.name);
    }
  }

  private void callBack(SimulatedHost at, History.Work work) {
    Completion completion = at.host.jobs().complete(work.token, "passed");
    world.history.note(at.machine.name + " takes the callback of " + work.name + ": " + completion);
    if (completion == Completion.ACCEPTED) {
      work.calledBack = world.history.sighting(at.machine);
    }
  }

  private void stop(SimulatedHost at, JobView job) {
    world.history.note(at.machine.name + " is asked to stop " + job.id());
    world.history.mayBeStopped(job.id());
    var unused = at.host.jobs().stop(job.ref(), "ada");
  }

  private void follow(SimulatedHost at, JobView job) {
    world.history.note(at.machine.name + " follows " + job.id());
    CompletableFuture<?> done = job.follow(piece -> {});
    followed.add(new Following(at, job.id(), done));
    var unused = at.stopped.thenRun(() -> done.cancel(false));
  }

  /** A job's own host knows of its ending before the store does. */
  private static boolean hasEnded(SimulatedHost at, JobRef job) {
    return at.host.jobs().get(job).filter(view -> view.state() == JobState.ENDED).isPresent();
  }

  private boolean awaitsAnswer(JobView job) {
    return world.store.unended().stream()
        .anyMatch(
            row ->
                row.ref().equals(job.ref()) && row.question() != null && row.requests().isEmpty());
  }

  private List<JobRef> unendedInStore() {
    return world.store.unended().stream().map(JobRecord::ref).toList();
  }

  private boolean isUntroubled(SimulatedHost at, Duration since) {
    return !at.isStopping()
        && !at.machine.wasDisturbedSince(since)
        && !world.store.wasTroubledSince(since);
  }
}
