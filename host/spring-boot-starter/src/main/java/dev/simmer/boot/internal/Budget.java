package dev.simmer.boot.internal;

import dev.simmer.boot.OverBudgetException;
import dev.simmer.store.ConversationStore;
import dev.simmer.store.ConversationStore.TokensUsed;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Holds the tokens that all instances have counted against the limits. */
record Budget(SimmerProperties.Tokens limits, ConversationStore store, InstantSource time) {
  /** Refreshes leave this share of a budget to the requests that the user is waiting for. */
  private static final double KEPT_FOR_REQUESTS = 0.2;

  private static final DateTimeFormatter RENEWAL =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  boolean isSet() {
    return limits.userTokens() != null || limits.conversationTokens() != null;
  }

  /** Returns the start of the present period. */
  Instant period() {
    long length = limits.period().toMillis();
    return Instant.ofEpochMilli(length == 0 ? 0 : time.millis() / length * length);
  }

  long usedBy(String user) {
    return store.tokensUsed(user, "", period()).byOwner();
  }

  /** Throws an {@link OverBudgetException} if the conversation may make no further request. */
  void require(ChatKey key) {
    if (isSet()) {
      TokensUsed used = store.tokensUsed(key.user(), key.sessionId(), period());
      require("You have used your", used.byOwner(), limits.userTokens());
      require("This conversation has used its", used.byConversation(), limits.conversationTokens());
    }
  }

  /** A refresh is wasted unless the request for which it keeps the cache can still follow. */
  boolean allowsRefresh(ChatKey key, long tokens) {
    TokensUsed used = store.tokensUsed(key.user(), key.sessionId(), period());
    return leavesRoom(tokens, used.byOwner(), limits.userTokens())
        && leavesRoom(tokens, used.byConversation(), limits.conversationTokens());
  }

  private void require(String whose, long used, @Nullable Long limit) {
    if (limit != null && used >= limit) {
      String renewal =
          limits.period().isZero()
              ? ""
              : " It starts again at %s.".formatted(RENEWAL.format(period().plus(limits.period())));
      throw new OverBudgetException(
          String.format(Locale.ROOT, "%s budget of %,d tokens.%s", whose, limit, renewal));
    }
  }

  private static boolean leavesRoom(long tokens, long used, @Nullable Long limit) {
    return limit == null
        || limit - used - tokens >= Math.max(tokens, (long) (limit * KEPT_FOR_REQUESTS));
  }
}
