package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** The starter's own properties. Every other {@code simmer.*} property is a setting of the host. */
public final class SimmerProperties {
  private SimmerProperties() {}

  /**
   * The database.
   *
   * @param url Path of a SQLite file, or a jdbc:postgresql: URL. By default a file in
   *     ~/.local/state/simmer that is named after the application.
   * @param application Name that keeps this service's jobs and conversations apart from others in
   *     the same database. By default spring.application.name.
   * @param retentionDays Days for which finished jobs and their logs are kept.
   */
  @ConfigurationProperties(prefix = "simmer.store", ignoreUnknownFields = false)
  public record Store(
      @Nullable String url, @Nullable String application, @DefaultValue("7") int retentionDays) {
    @Override
    public String toString() {
      return "Store[the URL may hold a password]";
    }
  }

  /**
   * The shell.
   *
   * @param enabled Whether the agent may run commands, which are then confined to the sandbox.
   * @param directory Directory that holds a directory for each user. By default one in
   *     ~/.local/state/simmer that is named after the application.
   */
  @ConfigurationProperties(prefix = "simmer.shell", ignoreUnknownFields = false)
  public record Shell(@DefaultValue("false") boolean enabled, @Nullable Path directory) {
    public Shell {
      checkArgument(
          directory == null
              || Files.isDirectory(directory)
              || (enabled && Files.notExists(directory)),
          "%s is not a directory",
          directory);
    }
  }

  /**
   * The conversations.
   *
   * @param systemPrompt System prompt, to which the instructions of the tools are added.
   * @param streaming Whether replies are streamed from the model.
   * @param promptCaching Whether to turn on the prompt caching of a provider that must be asked.
   * @param keepWarm Whether to refresh the prompt cache while a job runs, as long as that pays.
   * @param compaction Whether a long conversation is summarized in good time, while the prompt
   *     cache is warm.
   * @param contextWindowTokens Tokens that the model's context holds, for compaction.
   * @param idleTimeout Time without a turn or a job after which a conversation is released.
   * @param drainTimeout Time for which shutdown waits for turns, and for jobs that cannot outlive
   *     the service.
   * @param maxMessageChars Length of the longest message that is accepted.
   * @param maxWaitingMessages Most unanswered messages in one conversation.
   * @param maxCallsPerTurn Most tool calls in one turn.
   * @param retention Time without a message or a turn after which a conversation is deleted, once
   *     its jobs have ended. By default none is.
   */
  @ConfigurationProperties(prefix = "simmer.chat", ignoreUnknownFields = false)
  public record Chats(
      @Nullable String systemPrompt,
      @DefaultValue("true") boolean streaming,
      @DefaultValue("true") boolean promptCaching,
      @DefaultValue("true") boolean keepWarm,
      @DefaultValue("true") boolean compaction,
      @DefaultValue("200000") int contextWindowTokens,
      @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS) Duration idleTimeout,
      @DefaultValue("25s") @DurationUnit(ChronoUnit.SECONDS) Duration drainTimeout,
      @DefaultValue("100000") int maxMessageChars,
      @DefaultValue("16") int maxWaitingMessages,
      @DefaultValue("200") int maxCallsPerTurn,
      @Nullable @DurationUnit(ChronoUnit.DAYS) Duration retention,
      @DefaultValue Tokens budget) {
    public Chats {
      checkArgument(!idleTimeout.isNegative(), "idle-timeout must not be negative");
      checkArgument(!drainTimeout.isNegative(), "drain-timeout must not be negative");
      checkArgument(contextWindowTokens >= 1000, "context-window-tokens must be at least 1000");
      checkArgument(maxMessageChars > 0, "max-message-chars must be positive");
      checkArgument(maxWaitingMessages > 0, "max-waiting-messages must be positive");
      checkArgument(maxCallsPerTurn > 0, "max-calls-per-turn must be positive");
      checkArgument(
          retention == null || retention.compareTo(Duration.ZERO) > 0,
          "retention must be positive. Leave it out to keep conversations for ever");
    }
  }

  /**
   * The budgets of tokens.
   *
   * @param userTokens Most tokens that all of a user's conversations may use in a period.
   * @param conversationTokens Most tokens that one conversation may use in a period.
   * @param period Time after which the counts start again, counted from 1970 in UTC. With 0 they
   *     never do.
   */
  public record Tokens(
      @Nullable Long userTokens,
      @Nullable Long conversationTokens,
      @DefaultValue("1d") @DurationUnit(ChronoUnit.DAYS) Duration period) {
    public Tokens {
      checkArgument(userTokens == null || userTokens > 0, "user-tokens must be positive");
      checkArgument(
          conversationTokens == null || conversationTokens > 0,
          "conversation-tokens must be positive");
      checkArgument(!period.isNegative(), "period must not be negative");
    }
  }
}
