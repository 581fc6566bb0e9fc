package dev.simmer.host.internal.output;

/** A place in a log: the offset of the first unread byte in each of its two streams. */
public record Cursor(long out, long err) {
  public static final Cursor START = new Cursor(0, 0);

  public Cursor laterOf(Cursor other) {
    return new Cursor(Math.max(out, other.out), Math.max(err, other.err));
  }

  Cursor earlierOf(Cursor other) {
    return new Cursor(Math.min(out, other.out), Math.min(err, other.err));
  }
}
