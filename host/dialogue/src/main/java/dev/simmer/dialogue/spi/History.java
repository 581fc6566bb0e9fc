package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.Notice.Kind;
import dev.simmer.dialogue.spi.Entry.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A stored history with the notes of its replies, from which the entries of a request are made. It
 * also collects the notes for the reply that is awaited. It reads nothing that a summary stands
 * for.
 */
final class History<M> {
  private static final String LEFT_OUT =
      "[A message is left out here, because the provider or the model refused it.]";
  private static final String WAS_CUT = "[Your last reply was cut off before its end.]";

  private final List<Entry<M>> stored;
  private final int awaited;
  private final Notes pending = new Notes();
  private final TreeMap<Integer, Notes> noted = new TreeMap<>();
  private final Map<Integer, Integer> limits = new HashMap<>();
  private @Nullable String summary;
  private String task = "";
  private int keptFrom;
  private int reasoningFrom;
  private int imagesFrom;
  private int callsFrom;
  private boolean resized;

  History(List<Entry<M>> entries) {
    stored = new ArrayList<>(entries);
    awaited = stored.size();
    for (int i = awaited - 1; i >= keptFrom; i--) {
      if (!stored.get(i).notes().isEmpty()) {
        Notes notes = Notes.read(stored.get(i).notes());
        noted.put(i, notes);
        apply(notes, i);
        pending.window = pending.window == 0 ? notes.window : pending.window;
      }
    }
    noted.put(awaited, pending);
  }

  Notes pending() {
    return pending;
  }

  /** Appends the awaited reply, so that a summary can cover it. */
  void answer(Entry<M> reply) {
    stored.add(reply);
  }

  int size() {
    return stored.size();
  }

  int keptFrom() {
    return keptFrom;
  }

  String task() {
    return task;
  }

  /** Returns the index of the last entry that is still sent and passes the test, or -1. */
  int last(Predicate<Entry<M>> test) {
    for (int i = stored.size() - 1; i >= keptFrom; i--) {
      if (test.test(stored.get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the index of the first entry that the model has not answered. */
  int firstUnanswered() {
    return Math.max(keptFrom, last(entry -> entry.role() == Role.REPLY) + 1);
  }

  /** Returns the entries of the next request. */
  List<Entry<M>> toSend(Provider provider) {
    return toSend(provider, stored.size());
  }

  /** Returns the entries of a request that ends before the index {@code end}. */
  List<Entry<M>> toSend(Provider provider, int end) {
    return Repairs.withAcceptableImages(Repairs.wellFormed(mendedUpTo(end)), provider);
  }

  /** Returns whether an entry that has not been sent before needs a repair. */
  boolean hasNewDamage() {
    Integer lastNoted = noted.lowerKey(awaited);
    boolean hasCalls = lastNoted != null && !stored.get(lastNoted).calls().isEmpty();
    int from = lastNoted == null ? keptFrom : lastNoted + (hasCalls ? 0 : 1);
    List<Entry<M>> fresh = stored.subList(from, awaited);
    List<Entry<M>> sent = Repairs.wellFormed(fresh);
    // The repairs put a message before a first reply, which here is not the history's first.
    int added = !fresh.isEmpty() && fresh.get(0).role() == Role.REPLY ? 1 : 0;
    return sent.size() - added != fresh.size()
        || fresh.stream()
            .flatMap(entry -> entry.images().stream())
            .anyMatch(image -> image.acceptable().isEmpty());
  }

  /** Estimates the next request's tokens, from the provider's last count where that still holds. */
  long tokens() {
    int counted = last(entry -> entry.role() == Role.REPLY);
    Notes notes = noted.get(counted);
    if (resized || notes == null || notes.tokens == 0) {
      return Texts.tokens(mendedUpTo(stored.size()));
    }
    return notes.tokens + Texts.tokens(stored.subList(counted + 1, stored.size()));
  }

  /** Puts {@code text} in the place of all before {@code index}. */
  void summarize(String text, int index) {
    summary = text;
    task = pending.task;
    keptFrom = index;
    pending.summary = text;
    pending.keptFrom = awaited - index;
    resized = true;
    dropReasoning();
  }

  /** Cuts the entry at {@code index} to so many characters, or with 0 leaves it out. */
  void limit(int index, int chars) {
    pending.limits.put(awaited - index, chars);
    apply(pending, awaited);
    resized = true;
  }

  boolean isLeftOut(int index) {
    return limits.getOrDefault(index, -1) == 0;
  }

  /** Returns false if there was no reasoning to drop. */
  boolean dropReasoning() {
    boolean any = last(entry -> entry.role() == Role.REPLY && entry.opaque()) >= reasoningFrom;
    pending.reasoningFrom = awaited - stored.size();
    apply(pending, awaited);
    return any;
  }

  /** Drops the images and files before {@code index}. Returns false if there were none. */
  boolean dropImages(int index) {
    boolean any =
        stored.subList(Math.min(index, Math.max(imagesFrom, keptFrom)), index).stream()
            .anyMatch(
                entry ->
                    !entry.images().isEmpty() || (entry.role() == Role.USER && entry.opaque()));
    if (any) {
      pending.imagesFrom = awaited - index;
      dropReasoning();
    }
    return any;
  }

  /** Has the calls and results so far sent as plain text. Returns false if there were none. */
  boolean flattenCalls() {
    boolean any = mendedUpTo(awaited).stream().anyMatch(entry -> !entry.calls().isEmpty());
    if (any) {
      pending.callsFrom = 0;
      dropReasoning();
    }
    return any;
  }

  /** Takes in the notes of the reply at {@code index}. Those of a later reply come first. */
  private void apply(Notes notes, int index) {
    if (summary == null && notes.summary != null) {
      summary = notes.summary;
      task = notes.task;
      keptFrom = Math.max(0, index - notes.keptFrom);
    }
    reasoningFrom = later(reasoningFrom, index, notes.reasoningFrom);
    imagesFrom = later(imagesFrom, index, notes.imagesFrom);
    callsFrom = later(callsFrom, index, notes.callsFrom);
    notes.limits.forEach((back, chars) -> limits.merge(index - back, chars, Math::min));
    // A provider's filter would go on refusing every request that holds the same message.
    if (notes.has(Kind.REFUSED) && index > 0 && stored.get(index - 1).role() == Role.USER) {
      limits.put(index - 1, 0);
    }
  }

  private static int later(int known, int index, @Nullable Integer back) {
    return back == null ? known : Math.max(known, index - back);
  }

  private List<Entry<M>> mendedUpTo(int end) {
    List<Entry<M>> entries = new ArrayList<>();
    if (summary != null) {
      entries.add(Entry.user(summary, false, null));
    }
    // The rejected replies come just before the awaited one, which need not be stored yet.
    for (int i = keptFrom; i < (end == awaited && end == stored.size() ? end + 1 : end); i++) {
      Notes notes = noted.getOrDefault(i, new Notes());
      for (Entry<M> rejected : notes.<M>rejectedEntries()) {
        entries.add(i <= callsFrom && callsFrom > 0 ? flat(rejected) : rejected);
      }
      if (i < stored.size() && !notes.has(Kind.REFUSED)) {
        entries.add(mended(i));
        if (notes.has(Kind.CUT)) {
          entries.add(Entry.user(WAS_CUT, false, null));
        }
      }
    }
    return entries;
  }

  private Entry<M> mended(int index) {
    Entry<M> entry = get(index);
    if (index < imagesFrom) {
      entry = entry.withImages(List.of());
    }
    if (index < (entry.role() == Role.REPLY ? reasoningFrom : imagesFrom)) {
      entry = entry.withoutOpaqueParts();
    }
    return index < callsFrom ? flat(entry) : entry;
  }

  /** Returns a stored entry, shortened or left out as it is in a request. */
  Entry<M> get(int index) {
    Entry<M> entry = stored.get(index);
    Integer chars = limits.get(index);
    if (chars == null) {
      return entry;
    }
    return chars == 0
        ? entry.withText(LEFT_OUT).withImages(List.of()).withoutOpaqueParts()
        : entry.withText(Texts.shortened(entry.text(), chars));
  }

  private static <M> Entry<M> flat(Entry<M> entry) {
    if (entry.calls().isEmpty()) {
      return entry;
    }
    return entry.role() == Role.REPLY
        ? Entry.reply(Texts.plain(entry), List.of(), false, "", null)
        : Entry.news(Texts.plain(entry), entry.images(), null);
  }
}
