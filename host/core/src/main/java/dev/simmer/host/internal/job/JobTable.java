package dev.simmer.host.internal.job;

import static java.util.Comparator.comparing;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.JobRecord;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.concurrent.Tasks;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.settings.HostSettings;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A session's jobs: it admits them within the caps, finds them by id, and forgets old ones. */
public final class JobTable {
  /** Brief calls run even at the cap on jobs, but each of them takes a thread too. */
  private static final int MOST_BRIEF_CALLS = 256;

  private static final int IDS_SUGGESTED = 10;
  private static final Duration LOOK_FOR_ROOM_EVERY = Duration.ofSeconds(1);

  /** How many finished jobs keep their attachments in memory. An event that waits keeps its own. */
  private static final int JOBS_WITH_ATTACHMENTS = 4;

  private final JobFactory factory;
  private final JobNumbers numbers;
  private final StoredJobs stored;
  private final ToolboxSlot toolboxes;
  private final JobSlots hostSlots;
  private final JobSlots sessionSlots = new JobSlots("session");

  @GuardedBy("this")
  private final Map<String, TrackedJob> listed = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Set<TrackedJob> brief = new HashSet<>();

  /** The listed jobs that have not been seen to be gone, of which there are mostly very few. */
  @GuardedBy("this")
  private final Set<TrackedJob> mayBeAlive = new LinkedHashSet<>();

  private final Queue<TrackedJob> finished = new LinkedBlockingQueue<>();

  @GuardedBy("this")
  private final Queue<TrackedJob> withAttachments = new ArrayDeque<>();

  private volatile boolean draining;
  private volatile boolean adopting = true;

  @GuardedBy("this")
  private boolean closed;

  public JobTable(JobFactory factory, JobNumbers numbers, StoredJobs stored, JobSlots hostSlots) {
    this.factory = factory;
    this.numbers = numbers;
    this.stored = stored;
    this.hostSlots = hostSlots;
    toolboxes = factory.toolboxes();
  }

  /** Makes the job for a call, or refuses it if a cap is reached. */
  public TrackedJob admit(ToolCall call, boolean isBrief, Secrets secrets) {
    String id = isBrief ? call.tool() : call.tool() + "_" + numbers.next();
    TrackedJob job = factory.create(id, call, !isBrief, secrets);
    return enter(job, isBrief ? () -> {} : () -> takeSlots(job));
  }

  /** Returns whether this host takes jobs over from others, and has room for this one. */
  public boolean canTake(JobRecord vacant) {
    return isAdopting()
        && (vacant.state() != JobState.RUNNING
            || vacant.continuation().checkpoint() == null
            || hostSlots.hasRoom(toolboxes.limits().hostJobs()));
  }

  public boolean isAdopting() {
    return adopting;
  }

  public void stopAdopting() {
    adopting = false;
  }

  /** Makes the job that carries on from a row that this host has claimed. */
  public TrackedJob readmit(JobRecord claimed, Secrets secrets) {
    TrackedJob job = factory.claimed(claimed, secrets);
    enter(
        job,
        () -> {
          sessionSlots.add(job);
          hostSlots.add(job);
        });
    factory.inbox().expectEnding(job.id());
    return job;
  }

  /** Refuses a call or a tool that would make one more job wait than a session may have. */
  public void checkRoomToWait() {
    int cap = toolboxes.limits().parkedJobs();
    if (sessionSlots.countWaiting() + countElsewhere(TrackedJob::isWaiting) >= cap) {
      throw new ToolException(
          "This session is at its limit of %s jobs that are parked or await approval (limits.parkedJobs). Wait for one or stop one."
              .formatted(cap));
    }
  }

  /** Notes that a job has begun to wait or has stopped, which frees or takes its slot. */
  public void recount(TrackedJob job) {
    sessionSlots.update(job);
    hostSlots.update(job);
  }

  /** Runs {@code resume} once there is a slot for a job whose wait is over, or it is stopped. */
  public void whenRoom(TrackedJob job, Runnable resume) {
    HostSettings.Limits limits = toolboxes.limits();
    if (job.isStopping()
        || (sessionSlots.hasRoom(limits.sessionJobs()) && hostSlots.hasRoom(limits.hostJobs()))) {
      resume.run();
      return;
    }
    Tasks.afterAtMost(
        factory.clock(), job.whenStopWanted(), LOOK_FOR_ROOM_EVERY, () -> whenRoom(job, resume));
  }

  /** Keeps a job's attachments for whoever reads its ending, in place of the oldest job's. */
  public synchronized void keepAttachments(TrackedJob job, List<Attachment> attachments) {
    if (!attachments.isEmpty()) {
      job.news().keepAttachments(attachments);
      withAttachments.add(job);
    }
    if (withAttachments.size() > JOBS_WITH_ATTACHMENTS) {
      withAttachments.remove().news().keepAttachments(List.of());
    }
  }

  /** Refuses new jobs from now on, and sends those that a caller waits for to the background. */
  public void drain() {
    draining = true;
    stopAdopting();
    all().forEach(job -> job.wantHandOff(""));
  }

  private TrackedJob enter(TrackedJob job, Runnable takeSlots) {
    try {
      takeSlots.run();
      add(job);
    } catch (ToolException refusal) {
      job.stopper().afterLeftovers(job.log()::discard);
      throw refusal;
    }
    return job;
  }

  /** Notes that the job's ending is reported, and forgets the oldest such jobs past the limit. */
  public void retire(TrackedJob job) {
    if (!job.isListed() || job.isLeft()) {
      forget(job);
      return;
    }
    finished.add(job);
    int excess = finished.size() - toolboxes.limits().finishedJobs();
    for (Iterator<TrackedJob> oldest = finished.iterator();
        excess > 0 && oldest.hasNext();
        excess--) {
      TrackedJob candidate = oldest.next();
      if (!candidate.isAlive()) {
        oldest.remove();
        forget(candidate);
      }
    }
  }

  public TrackedJob find(String id) {
    String wanted = id.strip();
    return local(id)
        .or(
            () ->
                everywhere().stream().filter(job -> job.id().equalsIgnoreCase(wanted)).findFirst())
        .or(() -> stored.find(wanted))
        .orElseThrow(() -> new ToolException(unknown(id)));
  }

  public synchronized Optional<TrackedJob> local(String id) {
    return Optional.ofNullable(listed.get(id)).filter(job -> !job.isLeft());
  }

  /** Returns the jobs that this host runs or ran. */
  public synchronized List<TrackedJob> all() {
    return listed.values().stream().filter(job -> !job.isLeft()).toList();
  }

  /** Returns those of {@link #all} that are alive, in a time that ended jobs do not add to. */
  public List<TrackedJob> alive() {
    List<TrackedJob> candidates;
    synchronized (this) {
      candidates = List.copyOf(mayBeAlive);
    }
    List<TrackedJob> alive = new ArrayList<>();
    for (TrackedJob job : candidates) {
      if (job.isAlive() && !job.isLeft()) {
        alive.add(job);
      } else {
        synchronized (this) {
          mayBeAlive.remove(job);
        }
      }
    }
    return alive;
  }

  /** Returns stand-ins for the jobs that other hosts have, and then this host's own. */
  public List<TrackedJob> everywhere() {
    return Stream.concat(elsewhere().stream(), all().stream()).toList();
  }

  /** Returns stand-ins for the jobs that other hosts have. */
  public List<TrackedJob> elsewhere() {
    return stored.elsewhere().stream().filter(job -> local(job.id()).isEmpty()).toList();
  }

  /** Returns the finished jobs in the order of their endings. */
  public List<TrackedJob> latestEnded() {
    return finished.stream().filter(job -> !job.isLeft()).toList();
  }

  /** Lists here, too, the live jobs that this session left behind when it was released. */
  public void share(JobTable earlier) {
    for (TrackedJob job : earlier.alive()) {
      job.news().moveTo(factory.inbox());
      sessionSlots.add(job);
      synchronized (this) {
        if (listed.putIfAbsent(job.id(), job) == null) {
          mayBeAlive.add(job);
        }
      }
    }
  }

  /** Admits no more jobs, tells all that there are to stop, and returns them. */
  public List<TrackedJob> stopAll() {
    stopAdopting();
    List<TrackedJob> jobs;
    synchronized (this) {
      closed = true;
      jobs = Stream.concat(listed.values().stream(), brief.stream()).toList();
    }
    jobs.stream().filter(job -> !job.isLeft()).forEach(job -> job.kill(" when its session closed"));
    return jobs;
  }

  private void takeSlots(TrackedJob job) {
    if (draining) {
      throw new ToolException(
          "This host is shutting down, so no new job starts. End your turn, and try again in the next.");
    } else if (factory.inbox().isFull()) {
      throw new ToolException(
          "Too many endings are waiting to be stored or delivered, so no new job starts. The job store may be down.");
    }
    sessionSlots.take(
        job, toolboxes.limits().sessionJobs(), countElsewhere(other -> !other.isWaiting()));
    hostSlots.take(job, toolboxes.limits().hostJobs(), 0);
  }

  private int countElsewhere(Predicate<TrackedJob> which) {
    return (int) elsewhere().stream().filter(which).count();
  }

  private synchronized void add(TrackedJob job) {
    if (closed) {
      throw new ToolException("The session is closing.");
    } else if (job.isListed()) {
      listed.put(job.id(), job);
      mayBeAlive.add(job);
    } else if (brief.size() < MOST_BRIEF_CALLS) {
      brief.add(job);
    } else {
      throw new ToolException(
          "This session has %s reads and waits under way, which is its limit. Let some end."
              .formatted(MOST_BRIEF_CALLS));
    }
  }

  private void forget(TrackedJob job) {
    synchronized (this) {
      listed.remove(job.id(), job);
      mayBeAlive.remove(job);
      brief.remove(job);
    }
    job.discardLog();
  }

  private String unknown(String id) {
    // Those that still run come last, so that no number of quick calls pushes them out.
    List<TrackedJob> alive = alive();
    List<String> ids =
        all().stream().sorted(comparing(alive::contains)).map(TrackedJob::id).toList();
    List<String> latest = ids.subList(Math.max(0, ids.size() - IDS_SUGGESTED), ids.size());
    return "There is no job \"%s\". %s"
        .formatted(
            Wording.label(toolboxes.current().secrets().mask(id)),
            ids.isEmpty()
                ? "This session has none."
                : "The latest are: " + String.join(", ", latest) + ".");
  }
}
