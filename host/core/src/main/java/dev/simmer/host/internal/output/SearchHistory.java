package dev.simmer.host.internal.output;

import com.google.common.collect.EvictingQueue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.internal.output.LogScanner.Match;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * What the latest searches of one log have dealt with, so that the next gives no match again and
 * does not start over on a long log. Thread-safe.
 */
public final class SearchHistory {
  private static final int REMEMBERED = 64;

  /**
   * One search.
   *
   * @param upTo the lines before this need no further search for the same pattern
   * @param counts false while the model has not been told of the match
   */
  public record Search(
      String pattern, Cursor upTo, Optional<Match> match, BooleanSupplier counts) {}

  @GuardedBy("this")
  private final Queue<Search> searches = EvictingQueue.create(REMEMBERED);

  public synchronized void add(Search search) {
    searches.add(search);
  }

  /** Returns where a new search for this pattern starts. */
  public Cursor start(LinePattern pattern) {
    return counting().stream()
        .filter(search -> search.pattern().equals(pattern.toString()))
        .map(Search::upTo)
        .reduce(Cursor.START, Cursor::laterOf);
  }

  /** Returns the matches that the model has been given, for any pattern. */
  public List<Match> given() {
    return counting().stream().flatMap(search -> search.match().stream()).toList();
  }

  /** Asks outside the lock, because {@code counts} may take others. */
  private List<Search> counting() {
    List<Search> all;
    synchronized (this) {
      all = List.copyOf(searches);
    }
    return all.stream().filter(search -> search.counts().getAsBoolean()).toList();
  }
}
