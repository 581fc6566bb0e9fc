package dev.simmer.host.internal.job;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.JobRecord.Continuation;
import dev.simmer.host.inbox.JobRecord.Watch;
import dev.simmer.host.internal.concurrent.Times;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.sdk.Timing;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What another host needs to carry on with a job's work: its checkpoint, limits and watches. */
public final class ResumePoint {
  private static final int MOST_SAVED_CHARS = 65_536;

  @GuardedBy("this")
  private @Nullable Map<String, String> checkpoint;

  @GuardedBy("this")
  private @Nullable Instant killAt;

  @GuardedBy("this")
  private Timing limits = Timing.standard();

  @GuardedBy("this")
  private final Set<Watch> watches = new LinkedHashSet<>();

  ResumePoint(Continuation stored) {
    checkpoint = stored.checkpoint();
    killAt = stored.killAt();
    watches.addAll(stored.watches());
    if (stored.timeout() != null) {
      limits = limits.killAfter(stored.timeout());
    }
    if (stored.silenceLimit() != null) {
      limits = limits.killAfterSilence(stored.silenceLimit());
    }
  }

  public synchronized void save(Map<String, String> saved) {
    Map<String, String> copy = Map.copyOf(saved);
    long size =
        copy.entrySet().stream()
            .mapToLong(each -> each.getKey().length() + each.getValue().length())
            .sum();
    checkArgument(
        size <= MOST_SAVED_CHARS,
        "a checkpoint may have %s characters, not %s",
        MOST_SAVED_CHARS,
        size);
    checkArgument(
        copy.values().stream().noneMatch(value -> value.contains(Secrets.TOKEN_PREFIX)),
        "a checkpoint is stored as it is, so it may not hold a callback's token");
    checkpoint = copy;
  }

  public synchronized Optional<Map<String, String>> checkpoint() {
    return Optional.ofNullable(checkpoint);
  }

  /** Notes the limits of work that starts at {@code start}, unless an earlier host has. */
  public synchronized void limit(Timing timing, Instant start) {
    limits = timing;
    if (killAt == null) {
      killAt = timing.killDeadline().map(Times::finite).map(start::plus).orElse(null);
    }
  }

  public synchronized Timing limits() {
    return limits;
  }

  public synchronized Optional<Instant> killAt() {
    return Optional.ofNullable(killAt);
  }

  public synchronized List<Watch> watches() {
    return List.copyOf(watches);
  }

  synchronized void add(Watch watch) {
    watches.add(watch);
  }

  synchronized void remove(Watch watch) {
    watches.remove(watch);
  }

  synchronized Continuation toStore() {
    return new Continuation(
        checkpoint,
        killAt,
        limits.killDeadline().map(Times::finite).orElse(null),
        limits.silenceLimit().map(Times::finite).orElse(null),
        watches());
  }
}
