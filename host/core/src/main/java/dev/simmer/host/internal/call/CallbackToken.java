package dev.simmer.host.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.sdk.Callback;
import dev.simmer.sdk.ToolException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;

/**
 * A job's callback. Only the hash of its token is stored.
 *
 * @param endpoint the setting {@code callbacks.url}
 */
public record CallbackToken(String token, Optional<String> endpoint) implements Callback {

  private static final int RANDOM_BYTES = 32;

  static CallbackToken random(Optional<String> endpoint) {
    byte[] secret = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(secret);
    return new CallbackToken(
        Secrets.TOKEN_PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(secret),
        endpoint);
  }

  public static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  @Override
  public String url() {
    String base =
        endpoint.orElseThrow(
            () -> new ToolException("This host takes no callbacks, as callbacks.url is not set."));
    return CharMatcher.is('/').trimTrailingFrom(base) + "/" + token;
  }

  @Override
  public String toString() {
    return "a callback";
  }
}
