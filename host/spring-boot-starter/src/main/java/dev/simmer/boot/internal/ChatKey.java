package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.simmer.store.ConversationStore.Conversation;
import java.util.regex.Pattern;

/**
 * Names a conversation. Its session's id follows from both parts, which is what keeps users apart.
 */
record ChatKey(String user, String id) {
  private static final Pattern NAME = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");
  private static final String PREFIX = "chat-";

  ChatKey {
    checkUser(user);
    checkArgument(
        NAME.matcher(id).matches(), "a conversation's id is 1 to 200 printable characters");
  }

  static void checkUser(String user) {
    checkArgument(NAME.matcher(user).matches(), "a user's name is 1 to 200 printable characters");
  }

  static ChatKey of(Conversation row) {
    return new ChatKey(row.owner(), row.name());
  }

  static void checkMessageKey(String key) {
    checkArgument(NAME.matcher(key).matches(), "a message's key is 1 to 200 printable characters");
  }

  String sessionId() {
    // Neither part can hold a newline, so no two keys give the same text.
    return PREFIX
        + Hashing.sha256().hashString(user + "\n" + id, UTF_8).toString().substring(0, 32);
  }
}
