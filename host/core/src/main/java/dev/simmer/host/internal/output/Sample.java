package dev.simmer.host.internal.output;

import dev.simmer.host.internal.output.cleaning.LineSink;
import dev.simmer.host.internal.output.cleaning.TracedText;
import dev.simmer.host.internal.output.masking.Secrets;
import org.jspecify.annotations.Nullable;

/** Collects the first and the last of the cleaned lines that pass a view's filter, masked. */
final class Sample implements LineSink {
  /** Extra characters to collect, so that the broken line where a reading starts is never shown. */
  private static final int MARGIN = 256;

  private final Secrets secrets;
  private final @Nullable LinePattern filter;
  private final long from;
  private final long limit;
  private final TracedText first = new TracedText();
  private @Nullable TracedText last;
  private boolean midLine;

  /** Text from before the offset {@code from} is context, and is not kept. */
  Sample(Secrets secrets, View view, long from) {
    this.secrets = secrets;
    this.filter = view.filter();
    this.from = from;
    this.limit = (long) view.maxChars() + secrets.longest() + MARGIN;
  }

  @Override
  public void line(TracedText line) {
    // The line is masked first, or a filter could guess a secret letter by letter.
    TracedText masked = secrets.mask(line);
    if (filter == null || filter.indexIn(masked.withoutLineEnd()) >= 0) {
      keep(masked);
    }
  }

  @Override
  public void note(long start, long end, String what) {
    if (end > from) {
      long origin = Math.max(start, from);
      TracedText note = new TracedText();
      note.append((midLine ? "\n" : "") + LineSink.noteText(end - origin, what), origin);
      keep(note);
    }
  }

  /** A filter searches every frame, which is also how a model can read the earlier ones. */
  @Override
  public void dropFrames(long start, long end) {
    if (filter != null) {
      return;
    }
    first.truncate(first.indexOf(start));
    if (first.length() <= limit) {
      last = null;
    } else if (last != null) {
      last.truncate(last.indexOf(start));
    }
    midLine = false;
    note(start, end, EARLIER_SCREENS);
  }

  /** Whether there is more text than the view can show, so that {@link #first} is not all of it. */
  boolean overflowed() {
    return last != null;
  }

  TracedText first() {
    return secrets.mask(first);
  }

  TracedText last() {
    return secrets.mask(last == null ? first : last);
  }

  private void keep(TracedText text) {
    int start = text.indexOf(from);
    if (start == text.length()) {
      return;
    }
    midLine = !text.endsLine();
    if (last == null) {
      first.append(text, start, text.length());
      if (first.length() > limit) {
        last = new TracedText();
        last.append(first, 0, first.length());
      }
    } else {
      last.append(text, start, text.length());
      if (last.length() > 2 * limit) {
        last.removeFirst(last.length() - (int) limit);
      }
    }
  }
}
