package dev.simmer.dialogue.spi;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.simmer.dialogue.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is stored with a reply, as JSON: how the history was changed on the way to it. The changes
 * hold for every later request too. The names of the fields are a stored format.
 *
 * <p>A place in the history is counted back from the reply, because a memory with a window drops
 * messages at the start. So 0 is the reply itself, and 1 is the entry before it.
 */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
final class Notes {
  /** A reply whose calls were not made, with the error result of each. */
  record Rejection(String text, List<Entry.Call> calls, List<String> errors) {}

  List<Notice> notices = new ArrayList<>();
  List<Rejection> rejections = new ArrayList<>();

  /** The text that stands for all that comes before {@link #keptFrom}. */
  @Nullable String summary;

  int keptFrom;

  /** The part of the summary that quotes how an unfinished turn began. */
  String task = "";

  /** The place before which replies go without their reasoning. */
  @Nullable Integer reasoningFrom;

  /** The place before which no image or file is sent. */
  @Nullable Integer imagesFrom;

  /** The place before which calls and results are sent as plain text. */
  @Nullable Integer callsFrom;

  /** The number of characters to which the entry at each place is cut. With 0 it is left out. */
  Map<Integer, Integer> limits = new TreeMap<>();

  /** The tokens of the request and the reply together, or 0 if they are not known. */
  long tokens;

  /** The context window that the provider has named, or 0. */
  long window;

  static Notes read(String json) {
    try {
      return json.isEmpty() ? new Notes() : Json.MAPPER.readValue(json, Notes.class);
    } catch (JsonProcessingException damaged) {
      // The history is whole without its notes, and whatever they mended is mended again.
      return new Notes();
    }
  }

  String write() {
    return Json.MAPPER.valueToTree(this).toString();
  }

  List<Notice> notices() {
    return notices.stream().filter(notice -> notice.kind() != null).toList();
  }

  boolean has(Notice.Kind kind) {
    return notices.stream().anyMatch(notice -> notice.kind() == kind);
  }

  <M> List<Entry<M>> rejectedEntries() {
    List<Entry<M>> entries = new ArrayList<>();
    for (Rejection rejection : rejections) {
      entries.add(Entry.reply(rejection.text(), rejection.calls(), false, "", null));
      for (int i = 0; i < rejection.calls().size(); i++) {
        Entry.Call call = rejection.calls().get(i);
        entries.add(
            Entry.result(call.id(), call.tool(), rejection.errors().get(i), List.of(), null));
      }
    }
    return entries;
  }
}
