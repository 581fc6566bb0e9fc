package dev.simmer.terminal.internal.screen;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passes a command's output on unchanged, while reading the escape sequences in it as a terminal
 * would. It prepares the replies to queries, without which a program would hang, and tracks the
 * modes that decide how input is sent.
 */
public final class TerminalProtocol extends OutputStream {
  private static final byte ESC = 27;
  private static final int MAX_QUERY = 16;
  private static final int TAIL_BYTES = 4096;
  private static final int MAX_REPLIES = 32;
  private static final Pattern ESCAPE = Pattern.compile("\033(\\[[ -?]*[@-~]|[ -/]*[0-~])");

  private final OutputStream sink;

  @GuardedBy("this")
  private final byte[] sequence = new byte[MAX_QUERY];

  @GuardedBy("this")
  private final byte[] tail = new byte[TAIL_BYTES];

  @GuardedBy("this")
  private final List<String> replies = new ArrayList<>();

  /** How much of a sequence has followed the last escape, or -1 outside one. */
  @GuardedBy("this")
  private int sequenceLength = -1;

  @GuardedBy("this")
  private long total;

  @GuardedBy("this")
  private TerminalSize size;

  @GuardedBy("this")
  private boolean applicationKeys;

  @GuardedBy("this")
  private boolean alternateScreen;

  @GuardedBy("this")
  private boolean bracketedPaste;

  public TerminalProtocol(OutputStream sink, TerminalSize size) {
    this.sink = sink;
    this.size = size;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    sink.write(bytes, offset, length);
    follow(bytes, offset, offset + length);
  }

  /**
   * Learns the modes from output that another host has passed on, and whose queries it answered.
   */
  public synchronized void recall(InputStream earlier) throws IOException {
    byte[] buffer = new byte[TAIL_BYTES];
    for (int count = earlier.read(buffer); count >= 0; count = earlier.read(buffer)) {
      follow(buffer, 0, count);
    }
    replies.clear();
  }

  public synchronized long bytesSeen() {
    return total;
  }

  public synchronized TerminalSize size() {
    return size;
  }

  public synchronized void resized(TerminalSize newSize) {
    size = newSize;
  }

  /** Returns whether the program has asked for the alternative codes of the arrow keys. */
  public synchronized boolean usesApplicationKeys() {
    return applicationKeys;
  }

  /** Returns whether a program has taken over the screen, as an editor does. */
  public synchronized boolean isFullScreen() {
    return alternateScreen;
  }

  /** Returns whether the program has asked for pasted text to be marked as such. */
  public synchronized boolean takesPastes() {
    return bracketedPaste;
  }

  /** Returns whether the program has set a mode that is of use only if someone types. */
  public synchronized boolean expectsTyping() {
    return alternateScreen || applicationKeys || bracketedPaste;
  }

  /** Returns the replies that are due, or null if there are none. */
  public synchronized byte @Nullable [] takeReplies() {
    if (replies.isEmpty()) {
      return null;
    }
    byte[] due = String.join("", replies).getBytes(US_ASCII);
    replies.clear();
    return due;
  }

  /** Returns the text after the last line break, where a prompt would be. */
  public synchronized String lastLine() {
    return afterLastBreak(plainTail());
  }

  /** Returns the last line that is not blank, even if it is finished. */
  public synchronized String lastLineWithText() {
    return afterLastBreak(plainTail().stripTrailing());
  }

  @GuardedBy("this")
  private String plainTail() {
    return ESCAPE.matcher(new String(tail(), UTF_8)).replaceAll("");
  }

  private static String afterLastBreak(String text) {
    return text.substring(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
  }

  private synchronized void follow(byte[] bytes, int start, int end) throws IOException {
    int remembered = start;
    for (int i = start; i < end; i++) {
      if (bytes[i] == ESC) {
        sequenceLength = 0;
      } else if (sequenceLength >= 0 && completesSequence(bytes[i])) {
        remember(bytes, remembered, i + 1);
        remembered = i + 1;
        respond(new String(sequence, 0, sequenceLength, US_ASCII));
        sequenceLength = -1;
      }
    }
    remember(bytes, remembered, end);
  }

  /** Adds a byte to the sequence, and returns whether it completes a possible query or mode. */
  @GuardedBy("this")
  private boolean completesSequence(byte b) {
    sequence[sequenceLength++] = b;
    boolean control = sequence[0] == '[';
    if (sequenceLength > 1 && (control ? b >= '@' && b != 'm' : b == '?')) {
      return true;
    }
    if (sequenceLength == MAX_QUERY || b == 'm' || !(control || sequence[0] == ']')) {
      sequenceLength = -1;
    }
    return false;
  }

  @GuardedBy("this")
  private void respond(String query) throws IOException {
    switch (query) {
      case "[?1h" -> applicationKeys = true;
      case "[?1l" -> applicationKeys = false;
      case "[?1049h", "[?1047h", "[?47h" -> alternateScreen = true;
      case "[?1049l", "[?1047l", "[?47l" -> alternateScreen = false;
      case "[?2004h" -> bracketedPaste = true;
      case "[?2004l" -> bracketedPaste = false;
      case "[5n" -> reply("[0n");
      case "[6n" -> replyWithCursor("[");
      case "[?6n" -> replyWithCursor("[?");
      case "[c", "[0c" -> reply("[?1;2c");
      case "[>c", "[>0c" -> reply("[>0;10;1c");
      case "[18t" -> reply("[8;" + size.rows() + ";" + size.columns() + "t");
      case "]10;?" -> reply("]10;rgb:ffff/ffff/ffff\033\\");
      case "]11;?" -> reply("]11;rgb:0000/0000/0000\033\\");
      default -> {}
    }
  }

  @GuardedBy("this")
  private void replyWithCursor(String opening) throws IOException {
    if (replies.size() < MAX_REPLIES) {
      Screen screen = Screen.render(new ByteArrayInputStream(tail()), size);
      reply(opening + screen.cursorRow() + ";" + screen.cursorColumn() + "R");
    }
  }

  @GuardedBy("this")
  private void reply(String reply) {
    if (replies.size() < MAX_REPLIES) {
      replies.add("\033" + reply);
    }
  }

  @GuardedBy("this")
  private void remember(byte[] bytes, int start, int end) {
    int from = Math.max(start, end - TAIL_BYTES);
    total += from - start;
    while (from < end) {
      int at = (int) (total % TAIL_BYTES);
      int count = Math.min(end - from, TAIL_BYTES - at);
      System.arraycopy(bytes, from, tail, at, count);
      from += count;
      total += count;
    }
  }

  @GuardedBy("this")
  private byte[] tail() {
    if (total <= TAIL_BYTES) {
      return Arrays.copyOf(tail, (int) total);
    }
    int oldest = (int) (total % TAIL_BYTES);
    byte[] ordered = Arrays.copyOfRange(tail, oldest, oldest + TAIL_BYTES);
    System.arraycopy(tail, 0, ordered, TAIL_BYTES - oldest, oldest);
    return ordered;
  }
}
