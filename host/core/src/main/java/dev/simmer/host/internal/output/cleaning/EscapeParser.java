package dev.simmer.host.internal.output.cleaning;

import java.util.Set;

/**
 * Takes the control characters and escape sequences (ECMA-48) out of a stream, and applies those
 * that redraw lines or the screen. A sequence that is malformed ends where it goes wrong, and none
 * outlasts its line, so a stray ESC cannot swallow the output after it.
 */
final class EscapeParser {
  static final int BELL = 0x07;
  static final int SHIFT_OUT = 0x0e;
  static final int SHIFT_IN = 0x0f;
  static final int ESCAPE = 0x1b;

  private static final int DELETE = 0x7f;
  private static final int CONTROL_PICTURES = 0x2400;
  private static final int MAX_PARAMETER = 100_000;
  private static final Set<Integer> ALTERNATE_SCREEN_MODES = Set.of(47, 1047, 1049);

  private enum State {
    TEXT,
    ESCAPED,
    INTERMEDIATE,
    CONTROL_SEQUENCE,
    CONTROL_STRING
  }

  private final Screen screen;
  private final Rows rows;
  private State state = State.TEXT;

  /** A sequence's first two numbers, 0 where it has none. No sequence applied here takes more. */
  private final int[] parameters = new int[2];

  private int parameterIndex;
  private boolean privateUse;
  private long sequenceStart;
  private int lastPrinted = ' ';

  /** The offset just after the latest sequence that put the cursor in the top left corner. */
  private long afterHome = -1;

  EscapeParser(Screen screen) {
    this.screen = screen;
    this.rows = screen.rows();
  }

  void accept(int c, long origin) {
    if (c == ESCAPE) {
      if (state == State.TEXT) {
        sequenceStart = origin;
      }
      state = State.ESCAPED;
    } else if (state == State.TEXT) {
      text(c, origin);
    } else if (state == State.CONTROL_STRING && c != '\n') {
      state = c == BELL ? State.TEXT : state;
    } else if (c < ' ' || c >= DELETE) {
      state = State.TEXT;
      text(c, origin);
    } else if (state == State.CONTROL_SEQUENCE) {
      controlSequence(c, origin);
    } else if (c < '0') {
      state = State.INTERMEDIATE;
    } else if (state == State.ESCAPED) {
      escaped(c);
    } else {
      state = State.TEXT;
    }
  }

  /** Where the unfinished sequence began, or {@code end} if there is none. */
  long settledUpTo(long end) {
    return state == State.TEXT ? end : sequenceStart;
  }

  void reset() {
    state = State.TEXT;
  }

  private void text(int c, long origin) {
    if (!Character.isISOControl(c)) {
      rows.print(c, origin);
      lastPrinted = c;
      return;
    }
    switch (c) {
      case '\t' -> rows.tab(origin);
      case '\n', '\f', 0x0b -> screen.newLine(origin);
      case '\r' -> rows.carriageReturn(origin);
      case '\b' -> rows.backspace();
      case BELL, SHIFT_OUT, SHIFT_IN -> {}
      default -> {
        // Dropping a separator, such as the NUL of find -print0, would run its fields together.
        if (c < ' ') {
          rows.print(CONTROL_PICTURES + c, origin);
        }
      }
    }
  }

  private void escaped(int c) {
    state = State.TEXT;
    switch (c) {
      case '[' -> {
        state = State.CONTROL_SEQUENCE;
        parameters[0] = 0;
        parameters[1] = 0;
        parameterIndex = 0;
        privateUse = false;
      }
      case ']', 'P', 'X', '^', '_' -> state = State.CONTROL_STRING;
      case '7' -> screen.saveCursor();
      case '8' -> screen.restoreCursor();
      case 'M' -> screen.reverseLineFeed();
      case 'c' -> screen.clear(sequenceStart);
      default -> {}
    }
  }

  private void controlSequence(int c, long origin) {
    if (c >= '@') {
      state = State.TEXT;
      if (!privateUse) {
        apply(c, origin);
      } else if ((c == 'h' || c == 'l') && ALTERNATE_SCREEN_MODES.contains(parameters[0])) {
        screen.useAlternate(c == 'h', sequenceStart);
      }
    } else if (c == ';' || c == ':') {
      parameterIndex = Math.min(parameterIndex + 1, parameters.length);
    } else if (c < '0' || c > '9') {
      privateUse = true;
    } else if (parameterIndex < parameters.length) {
      parameters[parameterIndex] =
          Math.min(10 * parameters[parameterIndex] + c - '0', MAX_PARAMETER);
    }
  }

  private void apply(int command, long origin) {
    int count = Math.max(1, parameters[0]);
    int column = rows.column();
    switch (command) {
      case 'A' -> rows.moveDown(-count);
      case 'B' -> rows.moveDown(count);
      case 'C' -> rows.moveRight(count);
      case 'D' -> rows.moveRight(-count);
      case 'E', 'F' -> {
        rows.moveDown(command == 'E' ? count : -count);
        rows.moveToColumn(0);
      }
      case 'G' -> rows.moveToColumn(count - 1);
      case 'H', 'f' -> {
        screen.moveTo(count - 1, Math.max(0, parameters[1] - 1), sequenceStart);
        afterHome = count == 1 && parameters[1] <= 1 ? origin + 1 : -1;
      }
      case 'd' -> screen.moveTo(count - 1, column, sequenceStart);
      case 'J' -> {
        if (parameters[0] == 2 || (parameters[0] == 0 && sequenceStart == afterHome)) {
          screen.clear(sequenceStart);
        } else if (parameters[0] == 0) {
          rows.eraseBelow();
        }
      }
      case 'K' ->
          rows.current()
              .erase(
                  parameters[0] == 0 ? column : 0,
                  parameters[0] == 1 ? column + 1 : Integer.MAX_VALUE);
      case 'X' -> rows.current().erase(column, column + count);
      case 'P' -> rows.current().delete(column, count);
      case '@' -> rows.current().insertSpaces(column, count);
      case 'b' -> {
        for (int i = 0; i < Math.min(count, Row.WIDE); i++) {
          rows.print(lastPrinted, sequenceStart);
        }
      }
      case 'L' -> screen.insertLines(count);
      case 'M' -> screen.deleteLines(count);
      case 'S' -> screen.scrollUp(count);
      case 'T' -> screen.scrollDown(count);
      case 'r' -> screen.setScrollRegion(count - 1, parameters[1] - 1);
      case 's' -> screen.saveCursor();
      case 'u' -> screen.restoreCursor();
      default -> {}
    }
  }
}
