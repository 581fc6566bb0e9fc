package dev.simmer.host.internal.output;

import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Output that is ready for a model: cleaned, masked and within its view's limit.
 *
 * @param stdout the text of {@link Stream#OUT}
 * @param stderr the text of {@link Stream#ERR}
 * @param cut whether anything was left out for lack of room
 * @param nextOffset where the next page begins, or where a filter ran out of time
 * @param consumedFrom where the cursor was, if the read moved it; for {@link JobLog#takeBack}
 */
public record Excerpt(
    String stdout,
    String stderr,
    boolean cut,
    OptionalLong nextOffset,
    @Nullable Cursor consumedFrom) {
  /** An excerpt from a read that did not move the cursor. */
  public Excerpt(String stdout, String stderr, boolean cut, OptionalLong nextOffset) {
    this(stdout, stderr, cut, nextOffset, null);
  }

  Excerpt withConsumedFrom(Cursor cursor) {
    return new Excerpt(stdout, stderr, cut, nextOffset, cursor);
  }
}
