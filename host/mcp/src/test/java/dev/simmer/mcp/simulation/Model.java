package dev.simmer.mcp.simulation;

import dev.simmer.mcp.simulation.History.Sighting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the model has read. Each notice promises it one ending, and it must hear no other. */
final class Model {
  private static final Pattern NOTICE =
      Pattern.compile("(?:in the background|approval,) as (work_\\d+)");

  /** An ending in a result or an event. A list that merely names one does not count. */
  private static final Pattern ENDING =
      Pattern.compile(
          "\\[(work_\\d+) (?:exited|finished|failed|was )|job=\"(work_\\d+)\"|(work_\\d+) \\(\\w+\\) was (?:killed|lost)(?![^\\n]* It started)");

  private static final Pattern LIST_OF_ENDED =
      Pattern.compile("(?s)These ended last.*?(?=News of|$)");

  private static final Pattern OUTCOME =
      Pattern.compile(
          "(work_\\d+) (?:\\(\\w+\\) )?(exited|failed|was killed|was lost|was aborted)");

  /** {@code mayBeStale} says that the host had just been cut off or frozen. */
  private record Reading(String text, Sighting sighting, boolean mayBeStale) {}

  private final History history;
  private final SharedStore store;
  private final List<Reading> readings = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();

  Model(History history, SharedStore store) {
    this.store = store;
    this.history = history;
  }

  void read(String text, Machine from) {
    history.note("the model reads from " + from.name + ": " + text);
    Duration lately = from.now().minusSeconds(5);
    // A host that was cut off learns that it was replaced only once the store answers again.
    boolean mayBeStale =
        from.wasDisturbedSince(store.wasTroubledSince(lately) ? Duration.ZERO : lately);
    readings.add(new Reading(text, history.sighting(from), mayBeStale));
  }

  /** The client had cancelled the request, so the model never saw this reply. */
  void drop(String text) {
    history.note("the client drops " + text);
    readings.stream()
        .filter(reading -> reading.text().equals(text))
        .reduce((earlier, later) -> later)
        .ifPresent(readings::remove);
    dropped.add(text);
  }

  boolean hasDroppedNewsOf(String jobId) {
    return dropped.stream().flatMap(text -> ids(ENDING, text)).anyMatch(jobId::equals);
  }

  long promises() {
    return readings.stream().flatMap(reading -> ids(NOTICE, reading.text())).count();
  }

  void checkEveryPromiseWasKept() {
    Set<String> heard =
        readings.stream()
            .flatMap(reading -> ids(ENDING, LIST_OF_ENDED.matcher(reading.text()).replaceAll("")))
            .collect(Collectors.toSet());
    readings.stream()
        .filter(reading -> !mayBeUnrecorded(reading))
        .flatMap(reading -> ids(NOTICE, reading.text()))
        .filter(jobId -> !heard.contains(jobId))
        .forEach(jobId -> history.fault("an ending never came: " + jobId));
  }

  void checkEachJobHadOneEnding() {
    Map<String, String> outcomes = new HashMap<>();
    for (Reading reading : readings) {
      for (MatchResult match : OUTCOME.matcher(reading.text()).results().toList()) {
        String earlier = outcomes.get(match.group(1));
        if (earlier != null && !earlier.equals(match.group(2)) && !reading.mayBeStale()) {
          history.fault("a job had two endings: " + match.group(1));
        }
        if (isFinal(reading)
            && !history.mayBeLost(reading.sighting())
            && !history.isForgotten(reading.sighting(), FrontEnd.CALL_LIMIT)) {
          outcomes.putIfAbsent(match.group(1), match.group(2));
        }
      }
    }
  }

  /** A result shows an ending at once, and its host may go before the store has taken that. */
  private static boolean isFinal(Reading reading) {
    Sighting seen = reading.sighting();
    return reading.text().startsWith("News of")
        || !(reading.mayBeStale() || seen.machine().wasDisturbedSince(seen.time()));
  }

  /** A notice that warned of the store promised nothing in case its host should go. */
  private boolean mayBeUnrecorded(Reading notice) {
    Sighting seen = notice.sighting();
    return notice.text().contains("store is down")
        ? seen.machine().wasDisturbedSince(seen.time())
        : history.isForgotten(seen, FrontEnd.CALL_LIMIT);
  }

  private static Stream<String> ids(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .flatMap(match -> IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group))
        .filter(Objects::nonNull);
  }
}
