package dev.simmer.terminal.internal.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.EndMarkerFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of a command's streams from its keeper's files. It asks by offset, so a request that is
 * repeated neither loses nor doubles a byte, and it asks for one piece at a time.
 */
final class RemoteOutput {
  private final Link link;
  private final Claim claim;
  private final String name;
  private final OutputStream sink;
  private final EndMarkerFilter filter;
  private final Runnable onAnswer;
  private volatile boolean complete;

  @GuardedBy("this")
  private long offset;

  /** Whether the files may hold more than has been asked for. */
  @GuardedBy("this")
  private boolean behind;

  @GuardedBy("this")
  private @Nullable CompletableFuture<List<String>> asked;

  /** The most pieces that could still hold what was printed before {@link #catchUp}. */
  @GuardedBy("this")
  private int piecesOwed;

  @GuardedBy("this")
  private boolean askedWhileOwing;

  RemoteOutput(Link link, Claim claim, String name, OutputStream sink, Runnable onAnswer) {
    this.link = link;
    this.claim = claim;
    this.name = name;
    this.sink = sink;
    this.onAnswer = onAnswer;
    filter = new EndMarkerFilter(claim.id(), sink, code -> complete = true);
  }

  String name() {
    return name;
  }

  synchronized void mayHaveGrown() {
    behind = true;
    askIfBehind();
  }

  /** Makes {@link #hasCaughtUp} false until all that has been recorded by now is copied. */
  synchronized void catchUp() {
    piecesOwed = FarScripts.KEPT_SEGMENTS + 2;
    askedWhileOwing = false;
    mayHaveGrown();
  }

  synchronized boolean hasCaughtUp() {
    return piecesOwed == 0;
  }

  /** Returns whether the stream has been copied to its very end. */
  boolean isComplete() {
    return complete;
  }

  /** Copies the piece that has arrived, if one has. Only the shell's reader calls this. */
  void copy() throws IOException {
    List<String> answer;
    long expected;
    synchronized (this) {
      if (asked == null || !asked.isDone() || asked.isCompletedExceptionally()) {
        return;
      }
      answer = asked.join();
      expected = offset;
    }
    long start = Long.parseLong(answer.get(1));
    byte[] bytes = Base64.getDecoder().decode(answer.get(3));
    byte[] shown = start > expected ? afterGap(start - expected, bytes) : bytes;
    filter.accept(shown, shown.length);
    long end = start + bytes.length;
    boolean endsSegment = bytes.length > 0 && end % FarScripts.SEGMENT_BYTES == 0;
    if (answer.get(2).equals("1") && !endsSegment) {
      complete = true;
    }
    synchronized (this) {
      offset = end;
      behind |= endsSegment;
      if (askedWhileOwing) {
        piecesOwed = endsSegment ? piecesOwed - 1 : 0;
      }
      asked = null;
      askIfBehind();
    }
  }

  /** A line whose start is missing could mislead, or begin with the unmasked end of a secret. */
  private byte[] afterGap(long missing, byte[] bytes) throws IOException {
    int start = 0;
    while (start < bytes.length && (start == 0 || bytes[start - 1] != '\n')) {
      start++;
    }
    String note = "[Missing here: " + (missing + start) + " bytes that the remote has not kept.]";
    sink.write((note + "\r\n").getBytes(US_ASCII));
    return Arrays.copyOfRange(bytes, start, bytes.length);
  }

  @GuardedBy("this")
  private void askIfBehind() {
    if (behind && asked == null) {
      behind = false;
      askedWhileOwing = piecesOwed > 0;
      asked = link.ask(Request.of("read", claim, name + " " + offset));
      var unused = asked.thenRun(onAnswer);
    }
  }
}
