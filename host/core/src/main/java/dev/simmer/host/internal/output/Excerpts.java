package dev.simmer.host.internal.output;

import java.util.OptionalLong;
import java.util.stream.Stream;

/** Divides the characters that a result may have, its room, between stdout and stderr. */
final class Excerpts {
  private Excerpts() {}

  static Excerpt headAndTail(Passage out, Passage err, int room) {
    int outRoom = share(out, err, room);
    int errRoom = room - outRoom;
    boolean cut = out.wanted() > outRoom || err.wanted() > errRoom;
    OptionalLong unsearched =
        Stream.of(out, err).filter(Passage::ranOutOfTime).mapToLong(Passage::end).min();
    return new Excerpt(out.fit(outRoom), err.fit(errRoom), cut, unsearched);
  }

  /** A model pages with one offset for both streams, so both stop where either runs out of room. */
  static Excerpt page(Passage out, Passage err, long offset, int room) {
    int outRoom = share(out, err, room);
    int errRoom = room - outRoom;
    long end = Math.min(endOfPage(out, outRoom), endOfPage(err, errRoom));
    if (end == Long.MAX_VALUE) {
      return headAndTail(out, err, room);
    }
    long next = Math.max(end, offset + 1);
    return new Excerpt(
        out.before(next, outRoom), err.before(next, errRoom), true, OptionalLong.of(next));
  }

  private static long endOfPage(Passage passage, int room) {
    if (passage.wanted() > room) {
      return passage.endOfPage(room);
    }
    return passage.ranOutOfTime() ? passage.end() : Long.MAX_VALUE;
  }

  /** Returns the room for {@code one}: up to half, plus whatever {@code other} does not need. */
  private static int share(Passage one, Passage other, int room) {
    return Math.min(one.wanted(), room - Math.min(other.wanted(), room / 2));
  }
}
