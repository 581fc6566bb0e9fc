package dev.simmer.host.internal.output.cleaning;

/**
 * Finds the lines of a diff that end in a carriage return (CR) of their own. Without a mark on
 * them, a change from LF to CRLF would read as {@code -a}, {@code +a}.
 *
 * <p>A CR before a line break is usually noise: a terminal adds one to every line, and many
 * programs write CRLF. So a line is marked only if it starts as a line of a diff does, and has more
 * CRs than some other such line has, such as the header of its hunk.
 */
public final class DiffLineEnds {
  private int fewestReturns = Integer.MAX_VALUE;

  /** Takes note of a row that ended in {@code returns} CRs and a line break. */
  void ended(Row row, int returns) {
    if (startsLikeDiff(row) && !row.redrawn) {
      row.returnsAtEnd = returns;
      fewestReturns = Math.min(fewestReturns, returns);
    }
  }

  boolean needsMark(Row row) {
    return row.returnsAtEnd > fewestReturns;
  }

  private static boolean startsLikeDiff(Row row) {
    return row.length > 0
        && switch (row.codePoints[0]) {
          case '+', '-', '@' -> true;
          case '<', '>', '!' -> row.length > 1 && row.codePoints[1] == ' ';
          default -> false;
        };
  }
}
