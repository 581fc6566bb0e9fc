package dev.simmer.host.internal.output.cleaning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.internal.output.spooling.ByteSource;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Walks through a stream's bytes, in bounded memory, and gives cleaned lines to a sink. */
public final class Cleaner {
  /** How far up a program can redraw: more than the height of any likely terminal. */
  public static final int REDRAW_REACH = 128;

  private static final int BLOCK = 32 * 1024;
  private static final int MAX_CHARACTER_BYTES = 4;

  private final ByteSource source;
  private final Screen screen;
  private final Rows rows;
  private final EscapeParser parser;
  private final BinaryRuns runs;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private CharBuffer chars = CharBuffer.allocate(0);

  /** The offset of the first byte not yet decoded. {@code bytes} may hold a partial character. */
  private long decoded;

  /** After starting in mid-stream, how many bytes to skip if they continue an earlier character. */
  private int strays;

  private long bytesRead;

  public Cleaner(ByteSource source, long from, LineSink sink, int reach, DiffLineEnds lineEnds) {
    this.source = source;
    this.screen = new Screen(sink, reach, lineEnds);
    this.rows = screen.rows();
    this.parser = new EscapeParser(screen);
    this.runs = new BinaryRuns(parser, rows);
    jumpTo(from);
  }

  /** Cleans the bytes from {@code from} to {@code to} only to learn the state that they leave. */
  public static Cleaner skim(ByteSource source, long from, long to, int reach) {
    Cleaner cleaner = new Cleaner(source, from, LineSink.NOWHERE, reach, new DiffLineEnds());
    cleaner.stepTo(to);
    return cleaner;
  }

  public Screen screen() {
    return screen;
  }

  public long position() {
    return decoded + bytes.position();
  }

  public long bytesRead() {
    return bytesRead;
  }

  public void stepTo(long to) {
    while (position() < to) {
      step(to);
    }
  }

  /** Cleans the next block or skips the next lost range, up to {@code to} at most. */
  public void step(long to) {
    long position = position();
    int wanted = (int) Math.min(BLOCK, to - position);
    if (bytes.remaining() < wanted) {
      bytes = ByteBuffer.allocate(wanted + MAX_CHARACTER_BYTES).put(bytes.flip());
      chars = CharBuffer.allocate(bytes.capacity());
    }
    long count = source.read(position, bytes.array(), bytes.position(), wanted);
    if (count > 0) {
      bytesRead += count;
      bytes.position(bytes.position() + (int) count);
      decode(false);
    } else {
      long resume = Math.min(to, position - count);
      finish();
      rows.note(position, resume, "lost: " + source.causeOfLoss());
      jumpTo(resume);
    }
  }

  /** Returns the offset up to which every character and escape sequence is complete. */
  public long settle() {
    runs.flush();
    return parser.settledUpTo(decoded);
  }

  /** The last line so far. Valid until the next call. */
  public TracedText unfinishedLine() {
    runs.flush();
    return rows.unfinished();
  }

  /** Ends a reading in mid-stream: gives the sink all but an incomplete character or sequence. */
  public void stop() {
    runs.flush();
    rows.flush();
  }

  /** Ends a reading at the end of the stream: gives the sink everything. */
  public void finish() {
    decode(true);
    stop();
  }

  private void jumpTo(long position) {
    decoded = position;
    strays = position == 0 ? 0 : MAX_CHARACTER_BYTES - 1;
    parser.reset();
  }

  private void decode(boolean last) {
    bytes.flip();
    while (strays > 0 && bytes.hasRemaining()) {
      if ((bytes.get(bytes.position()) & 0xc0) == 0x80) {
        bytes.get();
        decoded++;
        strays--;
      } else {
        strays = 0;
      }
    }
    CoderResult result;
    do {
      result = decoder.decode(bytes, chars.clear(), last);
      passDecoded();
      for (int i = 0; result.isError() && i < result.length(); i++) {
        bytes.get();
        runs.accept(BinaryRuns.INVALID, decoded++);
      }
    } while (!result.isUnderflow());
    bytes.compact();
    if (last) {
      decoder.reset();
    }
  }

  private void passDecoded() {
    char[] text = chars.array();
    int length = chars.position();
    for (int i = 0; i < length; ) {
      int c = Character.codePointAt(text, i, length);
      runs.accept(c, decoded);
      decoded += utf8Length(c);
      i += Character.charCount(c);
    }
  }

  static int utf8Length(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }
}
