package dev.simmer.mcp.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the model and the people were told, and what the tool really did, as seen from outside the
 * hosts. It holds each against the other.
 */
final class History {
  /** When and where something was seen. */
  record Sighting(Duration time, Machine machine) {}

  /** What became of one call of the tool. A field is null until that thing has happened. */
  static final class Work {
    final String name;
    Sighting asked;
    Sighting approved;
    Sighting refused;
    Sighting setToRun;
    Sighting started;
    Sighting checkpointed;
    Sighting calledBack;
    Sighting finished;
    String token;
    boolean endless;
    boolean approvalWasSent;
    boolean refusalWasSent;
    boolean stopWasSent;

    Work(String name) {
      this.name = name;
    }
  }

  private final Scheduler scheduler;
  private final List<String> trace = new ArrayList<>();
  private final Set<String> faults = new LinkedHashSet<>();
  private final Map<String, Work> works = new TreeMap<>();
  private final Map<String, String> namesByJobId = new HashMap<>();
  private final Set<String> stoppedJobs = new HashSet<>();
  private final List<Range<Duration>> lostInFailovers = new ArrayList<>();

  History(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void note(String what) {
    trace.add(scheduler.now().toMillis() + " ms: " + what);
  }

  void fault(String what) {
    note("FAULT: " + what);
    faults.add(what);
  }

  String trace() {
    return String.join("\n", trace);
  }

  Sighting sighting(Machine machine) {
    return new Sighting(scheduler.now(), machine);
  }

  Work work(String name) {
    return works.computeIfAbsent(name, Work::new);
  }

  /** Returns the work whose callback has not been accepted, or may have been lost since. */
  List<Work> awaitingCallbacks() {
    return works.values().stream()
        .filter(
            work -> work.token != null && (work.calledBack == null || mayBeLost(work.calledBack)))
        .toList();
  }

  Optional<Work> workOf(String jobId) {
    return Optional.ofNullable(namesByJobId.get(jobId)).map(this::work);
  }

  void mayBeStopped(String jobId) {
    stoppedJobs.add(jobId);
    workOf(jobId).ifPresent(work -> work.stopWasSent = true);
  }

  void failedOver(Duration lostSince) {
    lostInFailovers.add(Range.closed(lostSince, scheduler.now()));
  }

  /** Returns whether a failover may have lost what the store confirmed at that moment. */
  boolean mayBeLost(Sighting sighting) {
    return mayBeLost(sighting, Duration.ZERO);
  }

  /** {@code lead} is how long before the sighting the write may have been made. */
  private boolean mayBeLost(Sighting sighting, Duration lead) {
    return lostInFailovers.stream()
        .anyMatch(
            lost ->
                lost.lowerEndpoint().compareTo(sighting.time()) <= 0
                    && (lost.upperEndpoint().plus(lead).compareTo(sighting.time()) >= 0
                        // A host may act on a confirmation long after it, if it is frozen in
                        // between.
                        || sighting.machine().wasFrozenSince(lost.lowerEndpoint())));
  }

  boolean failedOverSince(Duration moment) {
    return lostInFailovers.stream().anyMatch(lost -> lost.upperEndpoint().compareTo(moment) >= 0);
  }

  void everyJobMayBeStopped() {
    works.values().forEach(work -> work.stopWasSent = true);
  }

  void asked(String name, String jobId, boolean stored, Machine machine) {
    note(machine.name + " asks about " + name + " as " + jobId);
    identify(name, jobId);
    Work work = work(name);
    if (stored && work.asked == null) {
      work.asked = sighting(machine);
    }
  }

  void answered(String name, boolean approval, Machine machine) {
    note(machine.name + " confirms the " + (approval ? "approval" : "refusal") + " of " + name);
    Work work = work(name);
    Sighting rival = approval ? work.refused : work.approved;
    if (rival != null && !mayBeLost(rival)) {
      fault("a call was both approved and refused: " + name);
    }
    if (approval) {
      work.approved = sighting(machine);
    } else {
      work.refused = sighting(machine);
    }
  }

  void started(String name, String jobId, boolean needsApproval, Machine machine) {
    note(machine.name + " starts " + name + " as " + jobId);
    identify(name, jobId);
    Work work = work(name);
    if (work.started != null && !isForgotten(work.started)) {
      fault("a call started twice: " + name);
    }
    // A host acts on a confirmed approval, though a failover may since have let a refusal in.
    boolean refusalStands =
        work.refused != null
            && !mayBeLost(work.refused)
            && (work.approved == null || !mayBeLost(work.approved));
    if (needsApproval && (!work.approvalWasSent || refusalStands)) {
      fault("a call started without approval: " + name);
    }
    work.started = sighting(machine);
  }

  /** Returns whether both the store and the host that did something may have lost it. */
  boolean isForgotten(Sighting sighting) {
    return isForgotten(sighting, Duration.ZERO);
  }

  boolean isForgotten(Sighting sighting, Duration lead) {
    return mayBeLost(sighting, lead) && sighting.machine().wasDisturbedSince(sighting.time());
  }

  void checkWhatWasConfirmedSurvived() {
    for (Work work : works.values()) {
      if (work.finished != null || work.stopWasSent) {
        continue;
      }
      if (work.checkpointed != null && !isForgotten(work.checkpointed)) {
        fault("work with a checkpoint was never finished: " + work.name);
      }
      boolean mayHaveEnded = work.started != null || work.refusalWasSent;
      if (work.asked != null && !mayHaveEnded && !isForgotten(work.asked) && !mayHaveBegun(work)) {
        fault("a question was lost: " + work.name);
      }
    }
  }

  void checkNoFaults() {
    assertThat(faults).as("faults").isEmpty();
  }

  /** A host that dies between recording a start and starting leaves a job that must not run. */
  private static boolean mayHaveBegun(Work work) {
    return work.approvalWasSent
        && Stream.of(work.asked, work.setToRun)
            .anyMatch(seen -> seen != null && seen.machine().wasDisturbedSince(seen.time()));
  }

  private void identify(String name, String jobId) {
    work(name).stopWasSent |= stoppedJobs.contains(jobId);
    if (!namesByJobId.computeIfAbsent(jobId, id -> name).equals(name)) {
      fault("an id was given out twice: " + jobId);
    }
  }
}
