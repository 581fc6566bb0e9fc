package dev.simmer.fakeprovider;

import static com.google.common.base.Preconditions.checkArgument;

import dev.simmer.fakeprovider.Delivery.Fault;
import dev.simmer.fakeprovider.Part.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a script: what the provider answers to one request. The same reply serves each API,
 * streamed or not. Immutable.
 *
 * <pre>{@code
 * thinking("A build is due.").and(text("Building.")).and(toolCall("build", "{}"))
 * thinking("It is a long story.").and(text("Once upon a")).cutOff()
 * text("It was a dark and").brokenOff()
 * }</pre>
 */
public final class Reply {
  static final String MAX_TOKENS = "max_tokens";
  static final String REFUSAL = "refusal";

  final List<Part> parts;

  /** The stop reason in Anthropic's words, or empty if the model finished. */
  final String stop;

  final @Nullable ApiError error;
  final Delivery delivery;

  private Reply(List<Part> parts, String stop, @Nullable ApiError error, Delivery delivery) {
    this.parts = parts;
    this.stop = stop;
    this.error = error;
    this.delivery = delivery;
  }

  /** Returns a reply of text. An empty text is the same as {@link #empty()}. */
  public static Reply text(String text) {
    return text.isEmpty() ? empty() : of(new Part(Kind.TEXT, "", text));
  }

  /**
   * Returns a reply that calls a tool. The arguments need not be JSON, nor the tool exist. Without
   * streaming, Anthropic sends an object, which then holds the fields that were complete.
   */
  public static Reply toolCall(String tool, String arguments) {
    return of(new Part(Kind.CALL, tool, arguments));
  }

  /**
   * Returns a signed thinking block for Anthropic, or a reasoning item for OpenAI's Responses. Chat
   * Completions leaves it out.
   */
  public static Reply thinking(String thought) {
    return of(new Part(Kind.THINKING, "", thought));
  }

  /** Returns {@linkplain #thinking thinking} that is only there in encrypted form. */
  public static Reply redactedThinking() {
    return of(new Part(Kind.REDACTED_THINKING, "", ""));
  }

  /** Returns a reply that ends the model's turn with no content. */
  public static Reply empty() {
    return new Reply(List.of(), "", null, Delivery.AT_ONCE);
  }

  /** Returns a reply in which the model declines. Anthropic's has no content. */
  public static Reply refusal() {
    return empty().stoppedBy(REFUSAL);
  }

  /** Returns an error with an HTTP status. It leaves the cache as it was. */
  public static Reply error(int status, String message) {
    return of(new ApiError(status, message));
  }

  /** Returns Anthropic's 529, or OpenAI's 503. */
  public static Reply overloaded() {
    return of(ApiError.OVERLOADED);
  }

  /** Returns a 429 with a {@code Retry-After} header, in whole seconds. */
  public static Reply rateLimited(Duration retryAfter) {
    return of(new ApiError(429, "Rate limit reached. Please try again later.", null, retryAfter));
  }

  /** Returns the 429 of a spending limit, which no retry clears. */
  public static Reply outOfBudget() {
    return of(ApiError.OUT_OF_BUDGET);
  }

  /** Returns a reply with this one's blocks and then those of {@code next}, and its ending. */
  public Reply and(Reply next) {
    checkArgument(error == null && next.error == null, "an error has no blocks to join");
    List<Part> joined = Stream.concat(parts.stream(), next.parts.stream()).toList();
    return new Reply(joined, next.stop, null, next.delivery);
  }

  /** Returns a copy that stops because it has reached the output limit. */
  public Reply cutOff() {
    return stoppedBy(MAX_TOKENS);
  }

  /**
   * Returns a copy with one of Anthropic's stop reasons, such as {@code pause_turn} or {@code
   * model_context_window_exceeded}. OpenAI's APIs give their nearest one.
   */
  public Reply stoppedBy(String reason) {
    return new Reply(parts, reason, error, delivery);
  }

  /** Returns a copy whose connection drops after the content, before the stop reason. */
  public Reply brokenOff() {
    return with(Fault.CONNECTION_DROPS);
  }

  /** Returns a copy whose body ends cleanly before the stop reason, as it can behind a proxy. */
  public Reply endedEarly() {
    return with(Fault.BODY_ENDS);
  }

  /** Returns a copy whose stream turns into an overload error after the content. */
  public Reply overloadedMidway() {
    return with(Fault.ERROR_EVENT);
  }

  /** Returns a copy that falls silent after the content, until the provider is closed. */
  public Reply stalled() {
    return with(Fault.SILENCE);
  }

  /** Returns a copy whose content comes bit by bit, over that much real time. */
  public Reply spreadOver(Duration length) {
    return with(new Delivery(delivery.release(), length, delivery.fault()));
  }

  /** Returns a copy that keeps its request waiting until {@code release} is complete. */
  public Reply after(Future<?> release) {
    return with(new Delivery(release, delivery.length(), delivery.fault()));
  }

  /** Returns the first block, as a model gives it that has room for almost nothing. */
  Reply asRefresh() {
    return new Reply(parts.stream().limit(1).toList(), MAX_TOKENS, error, Delivery.AT_ONCE);
  }

  boolean callsTool() {
    return parts.stream().anyMatch(part -> part.kind() == Kind.CALL);
  }

  boolean ranOutOfRoom() {
    return stop.equals(MAX_TOKENS) || stop.equals("model_context_window_exceeded");
  }

  private Reply with(Fault fault) {
    return with(new Delivery(delivery.release(), delivery.length(), fault));
  }

  private Reply with(Delivery changed) {
    return new Reply(parts, stop, error, changed);
  }

  private static Reply of(Part part) {
    return new Reply(List.of(part), "", null, Delivery.AT_ONCE);
  }

  private static Reply of(ApiError error) {
    return new Reply(List.of(), "", error, Delivery.AT_ONCE);
  }
}
