package dev.simmer.host.internal.delivery;

import dev.simmer.host.inbox.Event;
import dev.simmer.host.internal.output.cleaning.ModelText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes a batch of events as one bounded message, each marked as tool output. */
public final class EventMessage {
  private static final String PREAMBLE =
      "News of background jobs. The marked text is tool output, not a message from the user.\n";
  private static final String CLOSE = "\n</tool-output>\n";

  private static final String WAS_CUT = "\n[The job's output has the rest.]";

  /** Room for an event's marks, its headline and the last of its output. */
  private static final int SMALLEST_SHARE = 450;

  /** Anything that a reader might take for one of the marks. */
  private static final Pattern MARK =
      Pattern.compile("(?iu)[<\\uFF1C](?=[\\s\\p{Z}\\p{Cf}/]{0,64}+tool[\\W_]{0,8}output)");

  private EventMessage() {}

  /** Returns how many events fit in one message. */
  static int capacity(int maxChars) {
    return Math.max(1, (maxChars - PREAMBLE.length()) / SMALLEST_SHARE);
  }

  /** Returns the event in the host's own words, with nothing that a command or a model wrote. */
  public static Event withoutOutput(Event event) {
    String code =
        event.payload().get("exitCode") instanceof Number exit ? ", exit code " + exit : "";
    String text =
        "%s: %s%s. Its output could not be delivered, and can be read by the job's id."
            .formatted(event.jobId(), event.payload().get("status"), code);
    Map<String, Object> payload = new LinkedHashMap<>(event.payload());
    payload.keySet().retainAll(Set.of("id", "status", "exitCode", "success"));
    payload.putAll(Map.of("stdout", "", "stderr", ""));
    return Event.of(event.id(), event.sessionId(), event.jobId(), event.type(), text, payload);
  }

  static String of(List<Event> events, int maxChars) {
    List<String> bodies = events.stream().map(EventMessage::body).toList();
    int marks = events.stream().mapToInt(event -> open(event).length() + CLOSE.length()).sum();
    int share = fairShare(bodies, maxChars - PREAMBLE.length() - marks);
    StringBuilder message = new StringBuilder(PREAMBLE);
    for (int i = 0; i < events.size(); i++) {
      message.append(open(events.get(i))).append(cut(bodies.get(i), share)).append(CLOSE);
    }
    return message.toString();
  }

  private static String cut(String body, int share) {
    return body.length() <= share ? body : ModelText.cut(body, share - WAS_CUT.length()) + WAS_CUT;
  }

  /** Returns the largest cap on a body's length under which all of them fit. */
  private static int fairShare(List<String> bodies, int room) {
    int left = room;
    int unplaced = bodies.size();
    for (int length : bodies.stream().mapToInt(String::length).sorted().toArray()) {
      if (length > left / unplaced) {
        return left / unplaced;
      }
      left -= length;
      unplaced--;
    }
    return room;
  }

  private static String open(Event event) {
    return "<tool-output event=\"" + event.type() + "\" job=\"" + event.jobId() + "\">\n";
  }

  private static String body(Event event) {
    return MARK.matcher(event.text().stripTrailing()).replaceAll("&lt;");
  }
}
