package dev.simmer.sdk;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One call of a tool, as hooks and listeners see it. Implemented by the host; immutable. */
public interface ToolCall {
  /** Returns the call's place in its session, counted from 1 since the session was opened. */
  long number();

  /** Returns the name of the tool. */
  String tool();

  /**
   * Returns the arguments under their schema's names and in its types: {@code String}, {@code
   * Boolean}, {@code Long}, {@code Double}, and lists and maps of those. A number that a {@code
   * Double} would change is a {@code Long} or a {@code BigDecimal}. Absent ones are left out, and a
   * value is null only for a tool that {@linkplain ToolSpec.Trait#TAKES_NULLS takes nulls}. If the
   * call was refused because its arguments were invalid, this holds only those that could be read.
   */
  Map<String, Object> arguments();

  /**
   * Returns the {@linkplain #arguments arguments} as they were before any hook rewrote them.
   *
   * @since 0.3.0
   */
  Map<String, Object> originalArguments();

  /** Returns the values of the arguments that the tool declares to be shell commands. */
  List<String> commands();

  /** Returns the values of the arguments that the tool declares to be input to a command. */
  List<String> inputs();

  /** Returns the session in which the call was made. */
  ExtensionContext context();

  /**
   * Returns the id that the model's provider gave the call, if the front end passed it on.
   *
   * @since 0.2.0
   */
  Optional<String> id();

  /**
   * Returns a fact that the caller stated about this call, or else about its session.
   *
   * @since 0.2.0
   */
  <T> Optional<T> attribute(Attribute<T> key);

  /**
   * Returns whether the tool was declared to have {@code trait}.
   *
   * @since 0.2.0
   */
  boolean has(ToolSpec.Trait trait);
}
