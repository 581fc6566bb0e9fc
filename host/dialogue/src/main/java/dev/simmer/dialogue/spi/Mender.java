package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.Notice;
import dev.simmer.dialogue.RequestRefusedException;
import dev.simmer.dialogue.spi.Entry.Role;
import java.util.Optional;

/**
 * Changes what is sent until the provider takes it, beginning with the change that loses least.
 * Each change can be made only so often, so the requests come to an end.
 */
final class Mender<M> {
  private static final int SHORTEST_RESULT = 1_000;

  private final Dialogue dialogue;
  private final History<M> history;
  private final Sender<M> sender;
  private final Compactor<M> compactor;

  Mender(Dialogue dialogue, History<M> history, Sender<M> sender, Compactor<M> compactor) {
    this.dialogue = dialogue;
    this.history = history;
    this.sender = sender;
    this.compactor = compactor;
  }

  void beforeSending() {
    noteIf(
        history.hasNewDamage(),
        "Parts of the history that the provider would refuse are left out or filled in.");
    var unused = leaveOutFailed(compactor.window());
    if (!isNewestTooLarge()) {
      compactor.beforeRequest();
    }
  }

  /**
   * Makes the next change that may help.
   *
   * @throws RequestRefusedException if there is none
   */
  void mend(Fault fault) {
    boolean changed =
        switch (fault.kind()) {
          case TOO_LONG -> shorten(fault);
          case TOO_BULKY -> dropImages() || shorten(fault);
          case REASONING -> dropReasoning() || flattenCalls();
          case IMAGE -> dropImages() || leaveOutFailed(0);
          case TOOL -> leaveOutTool(fault);
          case MESSAGES -> dropReasoning() || flattenCalls() || leaveOutFailed(0) || dropImages();
          default -> leaveOutFailed(0);
        };
    if (!changed) {
      boolean tooLarge =
          fault.kind() == Fault.Kind.TOO_LONG || fault.kind() == Fault.Kind.TOO_BULKY;
      String problem =
          tooLarge
              ? "The message is too large for the model: "
              : "The provider refused the request: ";
      throw new RequestRefusedException(problem + fault.getMessage(), tooLarge, fault.thrown());
    }
  }

  private boolean shorten(Fault fault) {
    fault.window().ifPresent(compactor::learnWindow);
    return !isNewestTooLarge()
        && (leaveOutFailed(compactor.window() / 2)
            || compactor.makeRoom()
            || halveOutput()
            || leaveOutFailed(0));
  }

  private boolean isNewestTooLarge() {
    int newest = history.size() - 1;
    return newest >= 0
        && history.get(newest).role() == Role.USER
        && Texts.tokens(history.get(newest)) > compactor.window();
  }

  /**
   * Leaves out what earlier turns sent without getting an answer, if it has more than so many
   * tokens. The newest message is never left out: if it is at fault, its own turn fails.
   */
  private boolean leaveOutFailed(long tokens) {
    boolean any = false;
    int newest = history.last(entry -> entry.role() == Role.USER);
    for (int i = history.firstUnanswered(); i < newest; i++) {
      Entry<M> failed = history.get(i);
      if (failed.role() != Role.NEWS && !history.isLeftOut(i) && Texts.tokens(failed) > tokens) {
        history.limit(i, 0);
        any = true;
      }
    }
    return noteIf(any, "An earlier message that the provider refuses is left out.");
  }

  /** Halves the longest of the results and news that the model has yet to read. */
  private boolean halveOutput() {
    int longest = 0;
    for (int i = history.firstUnanswered(); i < history.size(); i++) {
      longest = Math.max(longest, outputLength(i));
    }
    if (longest / 2 < SHORTEST_RESULT) {
      return false;
    }
    for (int i = history.firstUnanswered(); i < history.size(); i++) {
      if (outputLength(i) > longest / 2) {
        history.limit(i, longest / 2);
      }
    }
    return noteIf(true, "Results are shortened, because they do not fit the model's context.");
  }

  private int outputLength(int index) {
    return history.get(index).role() == Role.USER ? 0 : history.get(index).text().length();
  }

  private boolean dropReasoning() {
    return noteIf(
        history.dropReasoning(),
        "The model's earlier reasoning is left out, because the provider no longer accepts it.");
  }

  /** The files of a user's newest message stay, since an answer without them would mislead. */
  private boolean dropImages() {
    int newest = history.size() - 1;
    boolean isUsers = newest >= 0 && history.get(newest).role() == Role.USER;
    return noteIf(
        history.dropImages(isUsers ? newest : history.size()),
        "The images so far are left out, because the provider refuses one of them.");
  }

  private boolean flattenCalls() {
    return noteIf(
        history.flattenCalls(),
        "Earlier calls and results are sent as plain text, because the provider refuses them.");
  }

  private boolean leaveOutTool(Fault fault) {
    Optional<String> tool = fault.toolAmong(sender.offeredTools());
    tool.ifPresent(dialogue.refusedTools::add);
    return noteIf(
        tool.isPresent(),
        "The tool %s is left out, because the provider refuses its definition."
            .formatted(tool.orElse("")));
  }

  private boolean noteIf(boolean changed, String text) {
    Notice notice = new Notice(Notice.Kind.MENDED, text);
    if (changed && !history.pending().notices.contains(notice)) {
      history.pending().notices.add(notice);
    }
    return changed;
  }
}
