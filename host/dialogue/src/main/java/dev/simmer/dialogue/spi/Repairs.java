package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.spi.Entry.Call;
import dev.simmer.dialogue.spi.Entry.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Gives entries the form that every provider demands. The same entries always come out the same, so
 * the repairs need no note, and a longer history begins as the shorter one did.
 */
final class Repairs {
  private static final String NO_RESULT =
      "No result of this call was recorded. It may or may not have run.";
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-zA-Z0-9_-]");
  private static final int LONGEST_NAME = 64;

  /** Anthropic refuses a request of over 32 MB, and large images in one that has over 20. */
  private static final int MAX_IMAGES = 20;

  private static final int MAX_IMAGE_CHARS = 24_000_000;

  private Repairs() {}

  /** Leaves out empty replies, and puts one result straight after each call and nowhere else. */
  static <M> List<Entry<M>> wellFormed(List<Entry<M>> entries) {
    List<Entry<M>> sent = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < entries.size(); i++) {
      Entry<M> entry = entries.get(i).withText(Texts.wellFormed(entries.get(i).text()));
      if (entry.role() == Role.REPLY && !entry.isEmpty()) {
        addReply(entry, resultsAfter(i, entries), ids, sent);
      } else if (entry.role() == Role.USER || entry.role() == Role.NEWS) {
        sent.add(entry.isEmpty() && !entry.opaque() ? entry.withText("[No text.]") : entry);
      }
    }
    if (!sent.isEmpty() && sent.get(0).role() == Role.REPLY) {
      sent.add(0, Entry.user("[Earlier messages are left out.]", false, null));
    }
    return sent;
  }

  /** Keeps the latest images that are acceptable, as many as one request can take. */
  static <M> List<Entry<M>> withAcceptableImages(List<Entry<M>> entries, Provider provider) {
    List<Entry<M>> sent = new ArrayList<>(entries);
    int room = provider == Provider.OTHER ? 0 : MAX_IMAGES;
    long chars = 0;
    for (int i = sent.size() - 1; i >= 0; i--) {
      List<Image> stored = sent.get(i).images();
      List<Image> shown = new ArrayList<>();
      for (int j = stored.size() - 1; j >= 0 && room > 0; j--) {
        Optional<Image> image = stored.get(j).acceptable();
        chars += image.map(each -> each.base64().length()).orElse(0);
        if (chars > MAX_IMAGE_CHARS) {
          room = 0;
        } else if (image.isPresent()) {
          shown.add(0, image.get());
          room--;
        }
      }
      sent.set(i, sent.get(i).withImages(shown));
    }
    return sent;
  }

  static boolean isAnObject(String arguments) {
    return Json.parse(arguments).isObject();
  }

  private static <M> void addReply(
      Entry<M> reply, List<Entry<M>> results, Set<String> ids, List<Entry<M>> sent) {
    List<Call> calls = reply.calls().stream().map(call -> acceptable(call, ids)).toList();
    // Anthropic refuses a block of text that has only white space.
    String text = reply.text().isBlank() ? "" : reply.text();
    sent.add(Entry.reply(text, calls, reply.opaque(), reply.notes(), reply.source()));
    for (int i = 0; i < calls.size(); i++) {
      String id = reply.calls().get(i).id();
      Entry<M> result =
          results.stream()
              .filter(each -> each.call().id().equals(id))
              .findFirst()
              .orElseGet(() -> Entry.result(id, "", NO_RESULT, List.of(), null));
      results.remove(result);
      sent.add(
          Entry.result(
              calls.get(i).id(),
              calls.get(i).tool(),
              Texts.wellFormed(result.text()),
              result.images(),
              result.source()));
    }
  }

  /** Returns the results that come before the next calls. */
  private static <M> List<Entry<M>> resultsAfter(int reply, List<Entry<M>> entries) {
    List<Entry<M>> results = new ArrayList<>();
    if (!entries.get(reply).calls().isEmpty()) {
      for (Entry<M> later : entries.subList(reply + 1, entries.size())) {
        if (later.role() == Role.RESULT) {
          results.add(later);
        } else if (!later.calls().isEmpty()) {
          break;
        }
      }
    }
    return results;
  }

  private static Call acceptable(Call call, Set<String> ids) {
    String id = call.id();
    // Some providers give their calls no id, and pair them by order.
    for (int n = 2; !id.isEmpty() && !ids.add(id); n++) {
      id = call.id() + "_" + n;
    }
    String name = NOT_IN_A_NAME.matcher(call.tool()).replaceAll("_");
    return new Call(
        id,
        name.isEmpty() ? "unnamed" : name.substring(0, Math.min(name.length(), LONGEST_NAME)),
        isAnObject(call.arguments()) ? call.arguments() : "{}");
  }
}
