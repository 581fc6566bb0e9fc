package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.Job;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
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
    if (!job.checkpoint(fields)) {
      durable.dieWithHost();
      if (!HAS_WARNED.getAndSet(true)) {
        LOG.warn("terminal.surviveSeconds has no effect, because this host has no store");
      }
    }
  }

  /**
   * Notes that the command's bash has ended and that its output has been copied. The exit code is
   * stored before the shell lets go of it, since the host may die before it has stored the ending.
   */
  synchronized void end(int exitCode) {
    ended = true;
    if (saved != null && shell instanceof DurableShell durable) {
      if (!job.isStopping()) {
        Map<String, String> fields = new HashMap<>(saved);
        fields.put(EXIT_CODE, Integer.toString(exitCode));
        job.checkpoint(fields);
      }
      // No host would look for the leftovers of a job that has ended.
      durable.dieWithHost();
    }
  }
}
