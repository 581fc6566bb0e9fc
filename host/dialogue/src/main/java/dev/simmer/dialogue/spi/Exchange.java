package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.Notice.Kind;
import dev.simmer.dialogue.spi.Client.Purpose;
import dev.simmer.dialogue.spi.Client.Response;
import dev.simmer.dialogue.spi.Entry.Call;
import dev.simmer.host.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The requests that lead to one stored reply. This class decides what each response means. */
final class Exchange<M> {
  private static final int MAX_REJECTIONS = 3;
  private static final int MAX_PAUSES = 10;
  private static final int LONGEST_KEPT_ARGUMENTS = 2_000;
  private static final String DECLINED = "The model declined to answer.";
  private static final String CUT_CALL =
      "Error: your reply was cut off at the limit on output tokens, so this call was not made."
          + " Call again with much shorter arguments, in several steps if need be.";

  private final Dialogue dialogue;
  private final History<M> history;
  private final Client<M> client;
  private final Notes notes;
  private final Sender<M> sender;
  private final Compactor<M> compactor;
  private final Mender<M> mender;

  /** The parts of a reply that the provider has paused. */
  private final List<Entry<M>> parts = new ArrayList<>();

  Exchange(Dialogue dialogue, History<M> history, Client<M> client) {
    this.dialogue = dialogue;
    this.history = history;
    this.client = client;
    notes = history.pending();
    sender = new Sender<>(dialogue, client);
    compactor = new Compactor<>(dialogue, history, sender, client.provider());
    mender = new Mender<>(dialogue, history, sender, compactor);
  }

  Entry<M> run() {
    mender.beforeSending();
    Optional<Entry<M>> reply = Optional.empty();
    while (reply.isEmpty()) {
      reply = attempt();
    }
    history.answer(reply.get());
    if (reply.get().calls().isEmpty()) {
      compactor.afterTurn();
    }
    // Until a reply has come, nobody knows whether a change was the right one.
    notes.notices.forEach(dialogue::announce);
    return reply.get().withNotes(notes.write());
  }

  private Optional<Entry<M>> attempt() {
    List<Entry<M>> entries = history.toSend(client.provider());
    entries.addAll(parts);
    try {
      return judge(sender.send(Purpose.ANSWER, entries));
    } catch (Fault fault) {
      String shown = client.streamedText();
      if (!shown.isBlank() && !retract()) {
        note(Kind.CUT, "The reply broke off before its end.");
        return Optional.of(joined(Entry.reply(shown, List.of(), false, "", null)));
      }
      if (!sender.waitOut(fault)) {
        mender.mend(fault);
      }
      return Optional.empty();
    }
  }

  /** Returns the reply to store, or nothing if the model is to be asked again. */
  private Optional<Entry<M>> judge(Response<M> response) {
    Entry<M> reply = response.reply();
    Stop stop = Stop.of(response.stopReason());
    notes.tokens = total(response.usage());
    if (stop == Stop.REFUSED) {
      note(Kind.REFUSED, DECLINED);
      // A refused reply is never sent back, so it can tell a caller who reads no notices.
      Entry<M> said = reply.text().isBlank() ? reply.withText(DECLINED) : reply;
      return Optional.of(said.withCalls(List.of()));
    }
    if (stop == Stop.PAUSED && reply.calls().isEmpty() && parts.size() < MAX_PAUSES) {
      // Anthropic refuses a request that ends in a reply's white space.
      parts.add(reply.withText(reply.isEmpty() ? "…" : reply.text().stripTrailing()));
      return Optional.empty();
    }
    if (stop == Stop.FULL) {
      compactor.learnWindow(notes.tokens);
      if ((client.streamedText().isBlank() || retract()) && compactor.makeRoom()) {
        return Optional.empty();
      }
    }
    return reply.calls().isEmpty() ? Optional.of(lastWord(reply, stop)) : checked(reply, stop);
  }

  private Entry<M> lastWord(Entry<M> reply, Stop stop) {
    Entry<M> whole = joined(reply);
    if (stop != Stop.WHOLE) {
      note(Kind.CUT, "The reply was cut off at the model's limit on tokens.");
    } else if (whole.isEmpty()) {
      note(Kind.EMPTY, "The model ended its turn without an answer.");
    }
    return whole;
  }

  /** Lets a reply's calls through only if all of them can be made. */
  private Optional<Entry<M>> checked(Entry<M> reply, Stop stop) {
    // Arguments that were cut can still be valid JSON, since a provider may close their brackets.
    boolean cut = stop == Stop.CUT || stop == Stop.FULL;
    List<Optional<String>> errors =
        reply.calls().stream().map(call -> cut ? Optional.of(CUT_CALL) : errorIn(call)).toList();
    if (errors.stream().allMatch(Optional::isEmpty)) {
      return Optional.of(joined(reply));
    }
    if (notes.rejections.size() == MAX_REJECTIONS) {
      note(
          Kind.CUT,
          cut
              ? "The model's calls were cut off at its limit on tokens each time, so none was made."
              : "The model's calls were faulty each time, so none was made.");
      return Optional.of(joined(reply.withCalls(List.of())));
    }
    String another = "Error: this call was not made, because another in the same reply is faulty.";
    notes.rejections.add(
        new Notes.Rejection(
            joined(reply).text(),
            reply.calls().stream().map(Exchange::shortened).toList(),
            errors.stream().map(error -> error.orElse(another)).toList()));
    parts.clear();
    var unused = retract();
    return Optional.empty();
  }

  private Optional<String> errorIn(Call call) {
    if (!client.tools().contains(call.tool())) {
      return Optional.of(
          "Error: unknown tool \"%s\". The tools are: %s."
              .formatted(call.tool(), String.join(", ", sender.offeredTools())));
    }
    return call.arguments().isBlank() || Repairs.isAnObject(call.arguments())
        ? Optional.empty()
        : Optional.of(
            "Error: the arguments are not a valid JSON object, so the call was not made.");
  }

  private Entry<M> joined(Entry<M> last) {
    StringBuilder text = new StringBuilder();
    parts.forEach(part -> text.append(part.text()).append("\n\n"));
    return last.withText(text.append(last.text()).toString());
  }

  /** Takes back the text that was streamed. Returns false if the caller has no way to. */
  private boolean retract() {
    Runnable retraction = dialogue.retraction;
    if (retraction != null) {
      retraction.run();
    }
    return retraction != null;
  }

  private void note(Kind kind, String text) {
    notes.notices.add(new Notice(kind, text));
  }

  private static Call shortened(Call call) {
    return new Call(
        call.id(), call.tool(), Texts.shortened(call.arguments(), LONGEST_KEPT_ARGUMENTS));
  }

  static long total(Usage usage) {
    long prompt = usage.inputTokens() + usage.cacheReadTokens() + usage.cacheWriteTokens();
    return prompt == 0 ? 0 : prompt + usage.outputTokens();
  }
}
