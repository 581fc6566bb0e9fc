package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the checkpoint from which another host can adopt one command. */
final class Survival {
  private static final Logger LOG = LoggerFactory.getLogger(Survival.class);
  private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

  private static final String FINGERPRINT = "fingerprint";
  private static final String INPUT_ENDED = "inputEnded";
  private static final String EXIT_CODE = "exitCode";

  private final Shell shell;
  private final Job job;

  @GuardedBy("this")
  private @Nullable Map<String, String> saved;

  @GuardedBy("this")
  private boolean ended;

  @GuardedBy("this")
  private boolean holdsExitCode;

  @GuardedBy("this")
  private boolean closeIsDue;

  private volatile boolean recorded;

  /** {@code saved} is the checkpoint of an adopted command, and null for a new one. */
  Survival(Shell shell, Job job, @Nullable Map<String, String> saved) {
    this.shell = shell;
    this.job = job;
    this.saved = saved;
  }

  static String fingerprint(Map<String, String> saved) {
    return saved.getOrDefault(FINGERPRINT, "");
  }

  /** Returns whether the command was to get no more input than what was queued at its hand-off. */
  static boolean inputEnded(Map<String, String> saved) {
    return Boolean.parseBoolean(saved.get(INPUT_ENDED));
  }

  /** Returns the exit code, if the last host saw the command end but did not live to report it. */
  static OptionalInt exitCode(Map<String, String> saved) {
    String code = saved.get(EXIT_CODE);
    return code == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(code));
  }

  /** Lets the command outlive this host, if the launcher and the settings allow that. */
  synchronized void begin(Supplier<String> fingerprint, boolean inputEnded) {
    if (ended || saved != null || !(shell instanceof DurableShell durable)) {
      return;
    }
    Optional<Map<String, String>> kept;
    try {
      kept = durable.keep(job.untilKillDeadline());
    } catch (IOException e) {
      LOG.warn("{} will not outlive this host: {}", job.id(), e.getMessage());
      return;
    }
    if (kept.isEmpty()) {
      return;
    }
    Map<String, String> fields = new HashMap<>(kept.get());
    fields.put(FINGERPRINT, fingerprint.get());
    fields.put(INPUT_ENDED, Boolean.toString(inputEnded));
    saved = fields;
    if (job.checkpoint(fields)) {
      recorded();
    }
  }

  /**
   * Notes that the store knows of the command. One that outlived its host before then would run on
   * with nobody to adopt it. This takes no lock, because {@link #begin} may be waiting for the
   * store.
   */
  void recorded() {
    recorded = true;
    if (shell instanceof DurableShell durable) {
      durable.outliveHost();
    }
  }

  /**
   * Notes that the command's bash has ended and that its output has been copied. The keeper holds
   * the exit code until the store has confirmed it, since the host may die before then.
   */
  synchronized void end(int exitCode) {
    ended = true;
    if (saved != null && shell instanceof DurableShell durable) {
      Map<String, String> fields = new HashMap<>(saved);
      fields.put(EXIT_CODE, Integer.toString(exitCode));
      holdsExitCode = !job.isStopping() && !job.checkpoint(fields);
      if (!holdsExitCode) {
        // No host would look for the leftovers of a job that has ended.
        durable.dieWithHost();
      }
    }
  }

  /** Closes the shell, as soon as its keeper need not hold the exit code. */
  synchronized void closeShell() {
    closeIsDue = holdsExitCode;
    if (!holdsExitCode) {
      shell.close();
    }
  }

  synchronized boolean holdsExitCode() {
    return holdsExitCode;
  }

  synchronized void endingRecorded() {
    boolean requested = shell instanceof DurableShell durable && durable.isKeptOnRequest();
    if (holdsExitCode && requested && !recorded && !HAS_WARNED.getAndSet(true)) {
      LOG.warn("terminal.surviveSeconds had no effect on {}, as no store had taken it", job.id());
    }
    stopHolding(DurableShell::dieWithHost);
  }

  /** Leaves an exit code that the store has not confirmed with the keeper, for the next host. */
  synchronized void leave() {
    stopHolding(DurableShell::detach);
  }

  @GuardedBy("this")
  private void stopHolding(Consumer<DurableShell> how) {
    if (holdsExitCode && shell instanceof DurableShell durable) {
      holdsExitCode = false;
      how.accept(durable);
      if (closeIsDue) {
        shell.close();
      }
    }
  }
}
