package dev.simmer.host.internal.output.cleaning;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One line that a program can still change: its characters, and the offset that each came from. */
public final class Row {
  /** The {@link #endOrigin} of a row that no line break has ended. */
  public static final long OPEN = Long.MAX_VALUE;

  /** Wider than any terminal. No escape sequence moves the cursor, or any text, further right. */
  public static final int WIDE = 1024;

  public int[] codePoints = new int[16];
  public long[] origins = new long[16];
  int length;

  /** The offset of the line break that ended the row. */
  public long endOrigin = OPEN;

  /** Whether the cursor only jumped over this row, so that it is no line of the output. */
  boolean jumpedOver;

  /** Whether the program has shown that it redraws this row on purpose. */
  boolean redrawn;

  /** What stood in the row before a carriage return, unless the row is {@link #redrawn}. */
  @Nullable OverwrittenText overwritten;

  /** How many carriage returns came just before the line break, if this may be a line of a diff. */
  int returnsAtEnd;

  /** Returns an empty row, which reuses this one's arrays unless they have grown large. */
  public Row recycled() {
    length = 0;
    endOrigin = OPEN;
    jumpedOver = false;
    redrawn = false;
    overwritten = null;
    returnsAtEnd = 0;
    return codePoints.length > WIDE ? new Row() : this;
  }

  public void markRedrawn() {
    redrawn = true;
    overwritten = null;
  }

  /** Writes a character, after spaces if the row is shorter than {@code column}. */
  public void put(int column, int codePoint, long origin) {
    while (length < column) {
      put(length, ' ', origin);
    }
    if (column == codePoints.length) {
      codePoints = Arrays.copyOf(codePoints, 4 * column);
      origins = Arrays.copyOf(origins, 4 * column);
    }
    codePoints[column] = codePoint;
    origins[column] = origin;
    length = Math.max(length, column + 1);
  }

  /** Blanks the columns from {@code from} up to {@code to}. */
  public void erase(int from, int to) {
    // Erasing nothing is no redraw: grep and gcc do it after each change of colour.
    if (from < length || overwritten != null) {
      markRedrawn();
    }
    if (to >= length) {
      length = Math.min(length, from);
    } else if (from < WIDE) {
      Arrays.fill(codePoints, from, Math.min(to, WIDE), ' ');
    }
  }

  /** Removes characters, and moves the rest of the row left. */
  void delete(int column, int count) {
    if (column < length && length <= WIDE) {
      int removed = Math.min(count, length - column);
      length -= removed;
      System.arraycopy(codePoints, column + removed, codePoints, column, length - column);
    }
  }

  /** Inserts spaces, and moves the rest of the row right. */
  void insertSpaces(int column, int count) {
    int moved = length - column;
    if (moved > 0 && length + count <= WIDE) {
      put(length + count - 1, ' ', origins[length - 1]);
      System.arraycopy(codePoints, column, codePoints, column + count, moved);
      Arrays.fill(codePoints, column, column + count, ' ');
    }
  }

  public String text() {
    return new String(codePoints, 0, length);
  }
}
