package dev.simmer.host.internal.job;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.inbox.JobRecord.Display;
import dev.simmer.host.internal.output.Cursor;
import dev.simmer.host.internal.output.Excerpt;
import dev.simmer.host.internal.output.JobLog;
import dev.simmer.host.internal.output.View;
import java.util.concurrent.atomic.AtomicReference;

/** The end of a job's output, which its row holds so that any host can show it. */
public final class OutputTail {
  private static final int KEPT_CHARS = 8192;
  private static final View PIECE = new View(KEPT_CHARS, null, offset -> "");

  private final JobLog log;
  private final AtomicReference<Cursor> cursor = new AtomicReference<>(Cursor.START);

  @GuardedBy("this")
  private String text = "";

  @GuardedBy("this")
  private long chars;

  OutputTail(JobLog log) {
    this.log = log;
  }

  /** Returns what a row's output has gained since it was {@code seenChars} long. */
  public static String since(long seenChars, Display shown) {
    long gained = Math.max(0, shown.outputChars() - seenChars);
    String tail = shown.outputTail();
    return gained <= tail.length()
        ? tail.substring(tail.length() - (int) gained)
        : "[Earlier output is left out here.]\n" + tail;
  }

  /** Goes on from an earlier host's tail, which covers all that the log holds so far. */
  synchronized void continueFrom(Display earlier) {
    var unused = log.readPast(cursor, PIECE, false);
    text = earlier.outputTail();
    chars = earlier.outputChars();
  }

  /** Reads what is new in the log, and returns {@code shown} with that. */
  synchronized Display addTo(Display shown, boolean ended) {
    Excerpt piece = log.readPast(cursor, PIECE, ended);
    String gained = piece.stdout() + piece.stderr();
    chars += gained.length();
    text += gained;
    int cut = Math.max(0, text.length() - KEPT_CHARS);
    text = text.substring(cut > 0 && Character.isLowSurrogate(text.charAt(cut)) ? cut + 1 : cut);
    return new Display(
        shown.label(),
        shown.inBackground(),
        shown.waitingForInput(),
        shown.progress(),
        shown.log(),
        text,
        chars,
        shown.refreshCost());
  }
}
