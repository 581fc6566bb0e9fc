package dev.simmer.host.internal.output;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.simmer.host.internal.output.cleaning.ModelText;
import java.util.concurrent.CancellationException;

/**
 * A regular expression from a model, matched against one line at a time, in linear time. Immutable.
 */
public final class LinePattern {
  private static final int MAX_LENGTH = 1000;
  private static final int MAX_EXPANDED_SIZE = 5000;

  private final Pattern pattern;

  /** Most patterns are plain words, which the JDK finds many times faster. */
  private final boolean literal;

  private LinePattern(Pattern pattern) {
    this.pattern = pattern;
    this.literal = Pattern.quote(pattern.pattern()).equals(pattern.pattern());
  }

  /**
   * Compiles an expression in RE2 syntax, which may match anywhere in a line.
   *
   * @throws IllegalArgumentException with one line for the model, if it is invalid or too large
   */
  public static LinePattern compile(String regex) {
    if (regex.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "The pattern has " + regex.length() + " characters; the limit is " + MAX_LENGTH + ".");
    }
    if (PatternSize.exceeds(regex, MAX_EXPANDED_SIZE)) {
      throw new IllegalArgumentException(
          "The pattern's {n} repeats make it too large. Use smaller counts, or + and *.");
    }
    if (CaseFoldingTrap.catches(regex)) {
      throw new IllegalArgumentException(
          "With (?i), the pattern cannot name U+1C80 to U+1C88, even in a range. Drop the (?i).");
    }
    try {
      return new LinePattern(Pattern.compile(regex));
    } catch (PatternSyntaxException e) {
      String problem = ModelText.clean(e.getDescription() + " at `" + e.getPattern() + "`");
      throw new IllegalArgumentException(
          "The pattern is not a valid regular expression: "
              + ModelText.cut(problem, 200).replace('\n', ' ')
              + ". Use RE2 syntax (no look-around or back-references), and \\ before a literal"
              + " symbol.",
          e);
    }
  }

  /**
   * Lets an interrupt end a search of a large log. The thread stays interrupted.
   *
   * @throws CancellationException if the thread is interrupted
   */
  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The search of the output was interrupted.");
    }
  }

  /** Where the first match begins, or -1. */
  int indexIn(String line) {
    if (literal) {
      return line.indexOf(pattern.pattern());
    }
    Matcher matcher = pattern.matcher(line);
    return matcher.find() ? matcher.start() : -1;
  }

  /** The expression as it was given. */
  @Override
  public String toString() {
    return pattern.pattern();
  }
}
