package dev.simmer.sdk;

import java.util.Map;
import java.util.Optional;

/**
 * Takes part in every call of every tool. The host first calls {@link #rewrite} on all hooks, in
 * the order of their plugins' ids. It then validates the arguments, and calls {@link #check} on all
 * hooks. A check therefore sees the arguments that will really be used.
 *
 * <p>Methods may be called concurrently and should not block. A hook that throws refuses the call,
 * and a refused call starts nothing.
 */
public interface ToolHook {
  /** Returns the arguments with which the call goes on. */
  default Map<String, Object> rewrite(ToolCall call) {
    return call.arguments();
  }

  /**
   * Lets the call pass by returning.
   *
   * @throws ToolException to refuse it, with the reason for the model
   */
  default void check(ToolCall call) {}

  /**
   * Returns why a person must approve the call, or nothing if it may simply run. This is asked only
   * once every check has passed. The host shows the person the question and the call's arguments,
   * and refuses the call if there is nobody to ask.
   *
   * @since 0.2.0
   */
  default Optional<String> question(ToolCall call) {
    return Optional.empty();
  }

  /**
   * Returns whether the approval must come from someone other than the call's {@linkplain
   * Attribute#USER user}. This is asked only if this hook has a {@link #question}. A call that has
   * no user is then refused.
   *
   * @since 0.3.0
   */
  default boolean needsAnotherApprover(ToolCall call) {
    return false;
  }

  /**
   * Returns the text that the caller gets in place of {@code text}. Called for the text of each
   * result and event, and for each string in their details other than ids and the status. If it
   * throws, the text is withheld. For secrets use {@link Registry#maskSecret}, which also covers
   * the logs.
   */
  default String filter(ToolCall call, String text) {
    return text;
  }
}
