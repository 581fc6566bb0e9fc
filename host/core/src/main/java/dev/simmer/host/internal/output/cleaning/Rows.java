package dev.simmer.host.internal.output.cleaning;

import static dev.simmer.host.internal.output.cleaning.Row.WIDE;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest lines of a stream, which the cursor can still reach and redraw. A line goes to the
 * sink when it is out of reach, so memory is bounded. Rows are numbered from the first one seen.
 *
 * <p>Unlike a terminal this has no width. And unless a {@link Screen} asks otherwise, a line that
 * is redrawn from its start is replaced whole, because a model wants the last frame of a progress
 * bar without the end of a longer frame behind it.
 */
public final class Rows {
  /** A longer line reaches the sink in pieces. */
  public static final int MAX_LINE = 64 * 1024;

  private static final int TAB_WIDTH = 8;

  private final LineSink sink;
  private final int reach;
  private final DiffLineEnds lineEnds;
  private final List<Row> rows = new ArrayList<>();
  private final TracedText line = new TracedText();
  private Row current = new Row();
  private @Nullable Row spare;
  private int index;
  private int column;
  private long released;
  private long lastOrigin;
  private boolean inPlace;

  /** Whether the cursor has been moved since the last character was printed. */
  private boolean moved;

  /** How many carriage returns in a row were the latest moves, and the offset of the last one. */
  private int returns;

  private long returnOrigin;
  private @Nullable SavedCursor saved;

  private record SavedCursor(long row, int column, boolean inPlace) {}

  /** The cursor can go up by {@code reach} lines. */
  Rows(LineSink sink, int reach, DiffLineEnds lineEnds) {
    this.sink = sink;
    this.reach = reach;
    this.lineEnds = lineEnds;
    rows.add(current);
  }

  /** The number of the row that the cursor is on. */
  long row() {
    return released + index;
  }

  int column() {
    return column;
  }

  /** The number of the first row that has not gone to the sink. */
  long firstRow() {
    return released;
  }

  public boolean isEmpty() {
    return rows.size() == 1 && current.length == 0;
  }

  /** Chooses whether each character replaces only the one under it, as it does on a terminal. */
  void overwriteInPlace(boolean on) {
    if (inPlace && !on && index == rows.size() - 1) {
      moveToLastRow();
    }
    inPlace = on;
  }

  void print(int codePoint, long origin) {
    if (moved) {
      startPrinting();
    }
    if (column >= WIDE) {
      // Only one very long row is held at a time, or memory would be reach times MAX_LINE.
      releaseAbove(index);
      if (column >= MAX_LINE) {
        sink.line(trace(current, false));
        current.overwritten = null;
        current.length = 0;
        column = 0;
      }
    }
    // A changed character keeps its place in the order of the text, so a screen can still be cut.
    boolean changed = inPlace && column < current.length;
    current.put(column, codePoint, changed ? current.origins[column] : origin);
    column++;
  }

  private void startPrinting() {
    if (column == 0 && !inPlace) {
      if (returns > 0 && current.length > 0 && !current.redrawn) {
        keepOverwritten();
      } else if (returns > 0 || current.length > 0) {
        current.markRedrawn();
      }
      current.length = 0;
    }
    current.jumpedOver = false;
    moved = false;
    returns = 0;
  }

  private void keepOverwritten() {
    OverwrittenText earlier = current.overwritten;
    if (earlier == null) {
      earlier = new OverwrittenText();
      current.overwritten = earlier;
    } else if (earlier.isRedrawnBy(current.text())) {
      current.markRedrawn();
      return;
    } else if (earlier.text.length() >= WIDE) {
      releaseAbove(index);
      line.truncate(0);
      traceOverwritten(earlier, current);
      sink.line(line);
      earlier.text.truncate(0);
    }
    earlier.add(current, returnOrigin);
  }

  void tab(long origin) {
    if (inPlace) {
      moveRight(TAB_WIDTH - column % TAB_WIDTH);
    } else {
      print('\t', origin);
    }
  }

  void carriageReturn(long origin) {
    column = 0;
    moved = true;
    returns++;
    returnOrigin = origin;
  }

  void newLine(long origin) {
    endHere(origin);
    if (index == rows.size() - 1) {
      rows.add(spare == null ? new Row() : spare.recycled());
      spare = null;
    } else {
      rows.get(index + 1).redrawn = true;
    }
    current = rows.get(++index);
    moveToColumn(0);
    releaseAbove(index - reach);
  }

  /** Records that a line break ended the cursor's row, without moving the cursor. */
  void endHere(long origin) {
    if (current.endOrigin == Row.OPEN) {
      current.endOrigin = origin;
      current.jumpedOver = false;
      lineEnds.ended(current, returns);
    }
  }

  /** Starts a new line unless the cursor's line is empty, so that what follows does not join it. */
  void endLine(long origin) {
    if (current.length > 0) {
      newLine(origin);
    }
  }

  void backspace() {
    // Backspace, space, backspace is how a program rubs out a character.
    if (column > 0 && column == current.length && current.codePoints[column - 1] == ' ') {
      current.length--;
    }
    column = Math.max(0, column - 1);
  }

  void moveToColumn(int target) {
    column = Math.max(0, Math.min(target, Math.max(current.length, WIDE)));
    moved = true;
    returns = 0;
  }

  void moveRight(int columns) {
    moveToColumn(column + columns);
  }

  /** Moves among the rows that exist, or on a screen, also to rows below them. */
  void moveDown(int lines) {
    int last = inPlace ? Math.max(rows.size() - 1, reach) : rows.size() - 1;
    moveTo(released + Math.max(0, Math.min(index + lines, last)), column, false);
  }

  /**
   * Moves to a row by its number. {@code skip} leaves rows that are only passed out of the text.
   */
  void moveTo(long row, int targetColumn, boolean skip) {
    extendTo(row, skip);
    index = (int) (row - released);
    current = rows.get(index);
    current.redrawn |= current.length > 0;
    moveToColumn(targetColumn);
    releaseAbove(index - reach);
  }

  void saveCursor() {
    saved = new SavedCursor(row(), column, inPlace);
  }

  void restoreCursor() {
    if (saved != null && saved.row() >= released) {
      inPlace = saved.inPlace();
      moveTo(Math.min(saved.row(), released + rows.size() - 1), saved.column(), false);
    }
  }

  /** The cursor's row, for changes that stay within it. */
  Row current() {
    return current;
  }

  void eraseBelow() {
    current.erase(column, Integer.MAX_VALUE);
    rows.subList(index + 1, rows.size()).clear();
    current.endOrigin = Row.OPEN;
  }

  /** Inserts an empty row somewhere below the cursor. */
  void insertRow(long row) {
    extendTo(row - 1, false);
    rows.add((int) (row - released), new Row());
    current = rows.get(index);
  }

  /** Removes one row and inserts an empty one, which shifts the rows between them by one. */
  void replaceRow(long removed, long inserted) {
    extendTo(Math.max(removed, inserted), false);
    rows.remove((int) (removed - released));
    rows.add((int) (inserted - released), new Row());
    current = rows.get(index);
  }

  private void extendTo(long row, boolean skip) {
    while (released + rows.size() <= row) {
      Row added = new Row();
      added.jumpedOver = skip;
      rows.add(added);
    }
  }

  void note(long start, long end, String what) {
    flush();
    sink.note(start, end, what);
    lastOrigin = end;
  }

  /** The line under the cursor so far. Valid until the next call. */
  TracedText unfinished() {
    long before = lastOrigin;
    trace(current, false);
    lastOrigin = before;
    return line;
  }

  /** Gives every line to the sink, and ends the last one. */
  void endScreen(long origin) {
    moveToLastRow();
    endLine(origin);
    flush();
    saved = null;
  }

  /** Gives every line to the sink. */
  void flush() {
    moveToLastRow();
    releaseAbove(index);
    if (current.length > 0) {
      sink.line(trace(current, false));
    }
    current = new Row();
    rows.set(0, current);
    moveToColumn(0);
    inPlace = false;
  }

  /** Also drops the blank rows at the end of a screen, or that a taller frame left behind. */
  private void moveToLastRow() {
    int last = rows.size() - 1;
    while (last > (inPlace ? 0 : index) && rows.get(last).length + rows.get(last - 1).length == 0) {
      rows.remove(last--);
    }
    index = last;
    current = rows.get(last);
  }

  private void releaseAbove(int count) {
    for (int i = 0; i < count; i++) {
      Row row = rows.remove(0);
      if (!row.jumpedOver) {
        sink.line(trace(row, true));
      }
      spare = row;
      index--;
      released++;
    }
  }

  /**
   * Turns a row into text. Origins must never decrease, so text that was redrawn later gets the
   * origin of the row's first line break.
   */
  private TracedText trace(Row row, boolean ended) {
    line.truncate(0);
    OverwrittenText earlier = row.overwritten;
    if (earlier != null && !earlier.isRedrawnBy(row.text())) {
      traceOverwritten(earlier, row);
    }
    for (int i = 0; i < row.length; i++) {
      append(row.codePoints[i], Math.min(row.origins[i], row.endOrigin));
    }
    if (ended) {
      long origin = row.endOrigin == Row.OPEN ? lastOrigin : row.endOrigin;
      if (lineEnds.needsMark(row)) {
        append(OverwrittenText.RETURN_SYMBOL, origin);
      }
      append('\n', origin);
    }
    return line;
  }

  private void traceOverwritten(OverwrittenText earlier, Row row) {
    for (int i = 0; i < earlier.text.length(); i++) {
      append(earlier.text.charAt(i), Math.min(earlier.text.origin(i), row.endOrigin));
    }
  }

  private void append(int codePoint, long origin) {
    lastOrigin = Math.max(lastOrigin, origin);
    line.append(codePoint, lastOrigin);
  }
}
