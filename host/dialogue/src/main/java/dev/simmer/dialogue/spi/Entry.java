package dev.simmer.dialogue.spi;

import dev.simmer.dialogue.Notice;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One message of a conversation, in no framework's terms. The system prompt is not among them. An
 * adapter makes entries of the stored messages, and makes a request's messages from the components
 * of the entries that it gets back.
 *
 * @param <M> the framework's type of message
 * @param calls the calls of a reply, or the one call that a result answers
 * @param images those of a result or of news, as {@link Image#stored} has them
 * @param opaque whether the source has parts that only the framework knows, which go with it: a
 *     reply's reasoning, or the files of a user's message
 * @param notes what {@link Dialogue#ask} noted of a reply, or an empty string
 * @param source the framework's message, or null for an entry that the dialogue wrote
 * @since 0.3.0
 */
public record Entry<M>(
    Role role,
    String text,
    List<Call> calls,
    List<Image> images,
    boolean opaque,
    String notes,
    @Nullable M source) {
  /** The key under which a reply's message keeps its {@link #notes}, in metadata or attributes. */
  public static final String NOTES = "simmer.notes";

  /** Who an entry is from. */
  public enum Role {
    /** The user. */
    USER,
    /** Simmer, in the user's role, with the events of jobs. */
    NEWS,
    /** The model. */
    REPLY,
    /** A tool. */
    RESULT
  }

  /** A model's call of a tool, with the arguments as it wrote them. */
  public record Call(String id, String tool, String arguments) {}

  /** Returns a user's message. */
  public static <M> Entry<M> user(String text, boolean hasFiles, @Nullable M source) {
    return new Entry<>(Role.USER, text, List.of(), List.of(), hasFiles, "", source);
  }

  /** Returns a message with the events of jobs, which is never left out before it is answered. */
  public static <M> Entry<M> news(String text, List<Image> images, @Nullable M source) {
    return new Entry<>(Role.NEWS, text, List.of(), images, false, "", source);
  }

  /** Returns a model's reply. */
  public static <M> Entry<M> reply(
      String text, List<Call> calls, boolean hasReasoning, String notes, @Nullable M source) {
    return new Entry<>(Role.REPLY, text, calls, List.of(), hasReasoning, notes, source);
  }

  /** Returns the result of one call. */
  public static <M> Entry<M> result(
      String callId, String tool, String text, List<Image> images, @Nullable M source) {
    List<Call> call = List.of(new Call(callId, tool, ""));
    return new Entry<>(Role.RESULT, text, call, images, false, "", source);
  }

  /** Returns the call that this result answers. */
  public Call call() {
    return calls.get(0);
  }

  /** Returns what a user should know of this reply. */
  public List<Notice> notices() {
    // A page asks this of every reply, and most have none.
    return notes.contains("notices") ? Notes.read(notes).notices() : List.of();
  }

  /**
   * Returns the replies that the model gave before this one, and whose calls could not be made.
   * Each is followed by the error results that the model got.
   */
  public List<Entry<M>> rejected() {
    return notes.contains("rejections") ? Notes.read(notes).rejectedEntries() : List.of();
  }

  /**
   * Returns, if this reply comes with a summary, how many of the entries before it are still sent.
   * No later request depends on any entry before those.
   */
  public OptionalInt entriesKeptBesideSummary() {
    Notes read = Notes.read(notes.contains("summary") ? notes : "");
    return read.summary == null ? OptionalInt.empty() : OptionalInt.of(Math.max(0, read.keptFrom));
  }

  Entry<M> withText(String other) {
    boolean stillSigned = role != Role.REPLY || other.equals(text);
    return new Entry<>(role, other, calls, images, opaque && stillSigned, notes, source);
  }

  Entry<M> withCalls(List<Call> other) {
    return new Entry<>(role, text, other, images, opaque && other.equals(calls), notes, source);
  }

  Entry<M> withImages(List<Image> other) {
    return new Entry<>(role, text, calls, other, opaque, notes, source);
  }

  Entry<M> withNotes(String other) {
    return new Entry<>(role, text, calls, images, opaque, other, source);
  }

  Entry<M> withoutOpaqueParts() {
    return new Entry<>(role, text, calls, images, false, notes, source);
  }

  boolean isEmpty() {
    return text.isBlank() && calls.isEmpty();
  }

  /** Keeps the conversation out of any log that prints an entry. */
  @Override
  public String toString() {
    return role + " of " + text.length() + " characters";
  }
}
