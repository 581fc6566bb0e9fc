package dev.simmer.dialogue.spi;

import dev.simmer.host.Usage;
import java.util.List;
import java.util.Optional;

/**
 * A framework's client, with the system prompt, tools and options of one {@link Dialogue#ask}. It
 * only translates: it neither retries nor looks into a reply.
 *
 * @param <M> the framework's type of message
 * @since 0.3.0
 */
public interface Client<M> {
  /** Why a request is sent. */
  enum Purpose {
    /** For the reply that the caller waits for. Only this one's text is streamed to the caller. */
    ANSWER,
    /** For a summary. Apart from its entries it is the same request, so that it reads the cache. */
    SUMMARY,
    /**
     * To keep the cache warm, with {@link Provider#refreshOutputTokens}. It comes after the ask.
     */
    REFRESH
  }

  /**
   * What to send after the system prompt.
   *
   * @param tools the names of those of the client's tools that are to be offered
   */
  record Request<M>(Purpose purpose, List<Entry<M>> entries, List<String> tools) {}

  /**
   * What the provider said.
   *
   * @param stopReason in the provider's words or the framework's, in either case, such as {@code
   *     max_tokens} or {@code LENGTH}. It is {@code refusal} for OpenAI's field of that name, and
   *     empty if there is none
   */
  record Response<M>(Entry<M> reply, String stopReason, Usage usage) {}

  /**
   * A provider's error.
   *
   * @param status of the HTTP response, or 200 for an error in the middle of a stream
   * @param message the response's body, or a text that holds it
   * @param retryAfter the header of that name, or an empty string
   */
  record Failure(int status, String message, String retryAfter) {}

  /** Returns whose API the client speaks. */
  Provider provider();

  /** Returns the names of the tools that the model may call, in the order of the request. */
  List<String> tools();

  /**
   * Sends one request and waits for the whole reply. Calls must not reach the framework from here.
   * A stream that ends too early or stays silent throws something with an {@code IOException} or a
   * {@code TimeoutException} among its causes.
   */
  Response<M> send(Request<M> request);

  /**
   * Returns the provider's error, if {@code thrown} itself is one. Its causes are asked in turn.
   */
  Optional<Failure> failureOf(Throwable thrown);

  /** Returns the text that the latest {@link #send} has streamed to the caller. */
  default String streamedText() {
    return "";
  }

  /** Returns a sentence that names the setting with which the client caches a whole prompt. */
  default Optional<String> cachingAdvice() {
    return Optional.empty();
  }
}
