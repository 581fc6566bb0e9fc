package dev.simmer.host.internal.output.cleaning;

import java.util.regex.Pattern;

/**
 * The text of a line that a bare carriage return (CR) made the program write over.
 *
 * <p>A progress bar does that on purpose, and only its last frame matters. But a value from a file
 * with CRLF line endings also ends in a CR, and {@code echo "connecting to $HOST:5432"} then writes
 * over the start of its own line. No byte tells the two apart, so this class compares the pieces
 * between the CRs. Unless they look like frames of one display, all of them are shown.
 */
final class OverwrittenText {
  /** How a CR is shown. */
  static final int RETURN_SYMBOL = '␍';

  private static final int LONG_COMMON_START = 8;
  private static final Pattern PERCENTAGE = Pattern.compile("\\d ?%");
  private static final Pattern ENDS_IN_PERCENTAGE = Pattern.compile("\\d ?%\\W{0,4}$");
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern PADDING = Pattern.compile("(?<=\\S) +");

  /** What stands between the values in a list, a path or an address. */
  private static final String SEPARATORS = " \t,;:./|@'\"-";

  /** The pieces that have not been passed on yet, each followed by {@link #RETURN_SYMBOL}. */
  final TracedText text = new TracedText();

  private String first = "";
  private String latest = "";

  void add(Row piece, long returnOrigin) {
    for (int i = 0; i < piece.length; i++) {
      text.append(piece.codePoints[i], piece.origins[i]);
    }
    text.append(RETURN_SYMBOL, returnOrigin);
    latest = piece.text();
    first = first.isEmpty() ? latest : first;
  }

  /** Whether {@code next}, which was written over the pieces so far, is meant to replace them. */
  boolean isRedrawnBy(String next) {
    if (next.isEmpty()) {
      return false;
    }
    boolean paddedToCover =
        next.length() >= latest.length() && (next.isBlank() || next.endsWith("  "));
    boolean progress =
        ENDS_IN_PERCENTAGE.matcher(first).find()
            || (PERCENTAGE.matcher(latest).find() && PERCENTAGE.matcher(next).find());
    // The values of a list resemble each other too, but each follows a separator.
    boolean continuesList = SEPARATORS.indexOf(next.charAt(0)) >= 0;
    return paddedToCover
        || progress
        || alike(first, next)
        || (!continuesList && alike(latest, next));
  }

  /** Whether two texts start the same way but for their numbers, or differ only here and there. */
  private static boolean alike(String earlier, String later) {
    String a = shape(earlier);
    String b = shape(later);
    int common = 0;
    while (common < Math.min(a.length(), b.length()) && a.charAt(common) == b.charAt(common)) {
      common++;
    }
    if (common >= LONG_COMMON_START || 2 * common > a.length()) {
      return true;
    }
    int same = 0;
    for (int i = 0; earlier.length() == later.length() && i < later.length(); i++) {
      same += earlier.charAt(i) == later.charAt(i) ? 1 : 0;
    }
    return 2 * same > earlier.length();
  }

  private static String shape(String text) {
    return NUMBER.matcher(PADDING.matcher(text).replaceAll("")).replaceAll("0");
  }
}
