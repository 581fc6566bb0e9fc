package dev.simmer.sdk;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A session, as plugins see it. Implemented by the host; thread-safe. */
public interface ExtensionContext {
  /**
   * Returns the budget: how long a call may block without losing the prompt cache, which is the
   * cache's lifetime less a safety buffer. Empty if the lifetime is unknown or too short, or the
   * user has opted out.
   *
   * <p>The value changes as soon as the settings are reloaded or the model changes. It does not
   * count down as time passes, so it is safe to put in a prompt. For the time left in one call see
   * {@link Job#remainingWait()}.
   */
  OptionalInt getPromptCacheSafeWaitSeconds();

  /** Returns the session's id. */
  String sessionId();

  /** Returns the absolute directory in which the session works. */
  Path directory();

  /**
   * Returns the complete, immutable environment for a child process. It is the host's environment
   * without the {@linkplain Registry#hideVariables hidden variables}, and with the session's own.
   * {@code PI_PROMPT_CACHE_SAFE_WAIT_SECONDS} is set to the budget, or is absent if there is no
   * budget.
   */
  Map<String, String> childEnvironment();

  /**
   * Returns the part of {@link #childEnvironment()} that is the session's own: the variables that
   * the embedder gave it, and the budget.
   *
   * @since 0.3.0
   */
  Map<String, String> ownEnvironment();

  /** Returns whether the model is offered {@code tool}, by any plugin or by the host. */
  boolean hasTool(String tool);

  /**
   * Returns whether the host hands off a slow call of {@code tool} that asks for no wait of its
   * own.
   */
  default boolean canHandOff(String tool) {
    return longestWait(tool).isPresent();
  }

  /**
   * Returns the longest that a call of {@code tool} can block before the host hands it off, if the
   * call asks for no wait of its own. The wait policy, the budget and any call limit decide it.
   * Empty if such a call is never handed off. Like the budget, the value does not count down.
   */
  Optional<Duration> longestWait(String tool);

  /**
   * Returns whether the ending of a handed-off job wakes the agent. A prompt or a result should
   * promise the model a wake only if this is true.
   */
  boolean willNotify();

  /**
   * Returns one of this session's jobs, whichever tool started it.
   *
   * @throws ToolException if there is none, or it runs on another host; the message says which
   */
  JobHandle job(String id);

  /** Returns this session's running and recently finished jobs on this host, oldest first. */
  List<JobHandle> jobs();

  /** Returns {@code text} with every {@linkplain Registry#maskSecret secret} masked. */
  String mask(String text);

  /**
   * Returns a fact that the embedder stated about the session, such as its {@linkplain
   * Attribute#USER user}.
   *
   * @since 0.2.0
   */
  <T> Optional<T> attribute(Attribute<T> key);

  /**
   * Returns the plugins' wrappers as one, or nothing if there are none. A tool that starts
   * processes for the model must pass each launch through it.
   *
   * @since 0.2.0
   */
  Optional<CommandWrapper> commandWrapper();

  /**
   * Returns the launcher that a plugin {@linkplain Registry#addLauncher offers} under {@code name}.
   * Ask again for each use, because a reload replaces it.
   *
   * @since 0.3.0
   */
  Optional<RemoteLauncher> launcher(String name);

  /**
   * Returns the absolute paths that commands have no business reading: the settings files, the
   * store with its logs, and those that plugins {@linkplain Registry#addPrivatePath have added}.
   * Some may not exist. A host without a store keeps its logs in {@code java.io.tmpdir}.
   *
   * @since 0.2.0
   */
  List<Path> privatePaths();
}
