package dev.simmer.host.internal.output;

import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How to show a log.
 *
 * @param maxChars the most characters in the two texts together, markers included
 * @param filter if given, only the lines that it matches are shown
 * @param howToRead given the offset of a gap, a sentence that tells the model how to read it
 * @param outOfTime whether a filter must stop searching, and show what it has found
 */
public record View(
    int maxChars,
    @Nullable LinePattern filter,
    LongFunction<String> howToRead,
    BooleanSupplier outOfTime) {
  /** A view for a reader that can wait. */
  public View(int maxChars, @Nullable LinePattern filter, LongFunction<String> howToRead) {
    this(maxChars, filter, howToRead, () -> false);
  }

  /** A negative limit counts as none left. */
  public View {
    maxChars = Math.max(0, maxChars);
  }
}
