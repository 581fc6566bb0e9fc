package dev.simmer.terminal.internal.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Decides when to look whether a command is blocked on input, and when to believe it. It looks only
 * once output has paused, and ever less often, and changes its mind only on two looks in a row.
 */
final class PromptDetector {
  /** Long enough that a brief timed read is not taken for a prompt. */
  private static final int STEP_MILLIS = 250;

  /** After typed input the next prompt is expected, and the model is waiting to see it. */
  private static final int STEP_AFTER_INPUT_MILLIS = 50;

  private static final int MAX_INTERVAL_MILLIS = 10_000;

  /** How soon to look again when a program that was waiting prints. */
  private static final int RECHECK_MILLIS = 1000;

  /** An idle program stirs to collect garbage or poll files, and its wait is not over for that. */
  private static final int SILENT_WORK_MILLIS = 3000;

  private final BooleanSupplier isBlocked;
  private final Consumer<Boolean> report;

  @GuardedBy("this")
  private int step = STEP_MILLIS;

  @GuardedBy("this")
  private int interval = STEP_MILLIS;

  @GuardedBy("this")
  private long nextLook;

  @GuardedBy("this")
  private long bytesSeen;

  @GuardedBy("this")
  private boolean waiting;

  @GuardedBy("this")
  private boolean doubting;

  @GuardedBy("this")
  private long doubtedSince;

  @GuardedBy("this")
  private boolean printedWhileWaiting;

  PromptDetector(BooleanSupplier isBlocked, Consumer<Boolean> report, long now) {
    this.isBlocked = isBlocked;
    this.report = report;
    nextLook = now + step;
  }

  /** Looks if it is time to, and returns the milliseconds until it next will be. */
  synchronized int update(long outputBytes, long now) {
    // Output alone does not end a wait: top redraws for ever, and must be announced only once.
    if (outputBytes != bytesSeen && !waiting) {
      restart(now);
    } else if (outputBytes != bytesSeen) {
      printedWhileWaiting = true;
      nextLook = Math.min(nextLook, now + RECHECK_MILLIS);
    }
    bytesSeen = outputBytes;
    if (now >= nextLook) {
      look(now);
      nextLook = now + (doubting ? step : interval);
    }
    return (int) (nextLook - now);
  }

  synchronized void inputSent(long now) {
    step = STEP_AFTER_INPUT_MILLIS;
    restart(now);
    set(false);
  }

  @GuardedBy("this")
  private void restart(long now) {
    doubting = false;
    interval = step;
    nextLook = now + step;
  }

  @GuardedBy("this")
  private void look(long now) {
    boolean changed = isBlocked.getAsBoolean() != waiting;
    doubtedSince = doubting ? doubtedSince : now;
    boolean evident = !waiting || printedWhileWaiting || now - doubtedSince >= SILENT_WORK_MILLIS;
    printedWhileWaiting &= changed && waiting;
    if (changed && doubting && evident) {
      doubting = false;
      step = STEP_MILLIS;
      interval = STEP_MILLIS;
      set(!waiting);
    } else {
      doubting = changed;
      interval = Math.min(interval + interval / 2, MAX_INTERVAL_MILLIS);
    }
  }

  @GuardedBy("this")
  private void set(boolean nowWaiting) {
    if (waiting != nowWaiting) {
      waiting = nowWaiting;
      report.accept(nowWaiting);
    }
  }
}
