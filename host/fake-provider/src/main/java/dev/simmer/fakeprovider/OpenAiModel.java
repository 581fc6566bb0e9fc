package dev.simmer.fakeprovider;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** What depends on the model, in both of OpenAI's APIs. */
record OpenAiModel(String id) {
  static final Duration TWELVE_HOURS = Duration.ofHours(12);
  private static final Duration HALF_HOUR = Duration.ofMinutes(30);

  static OpenAiModel of(JsonNode request) {
    return new OpenAiModel(request.path("model").asText());
  }

  boolean reasons() {
    return id.matches("(gpt-[5-9]|o\\d).*");
  }

  /** GPT-5.6 and later take {@code prompt_cache_options}, and report and bill their writes. */
  boolean hasCacheOptions() {
    return id.matches("gpt-(5\\.[6-9]|[6-9]).*");
  }

  int contextWindow() {
    if (id.startsWith("gpt-4.1")) {
      return 1_047_576;
    }
    return id.startsWith("gpt-4") ? 128_000 : id.startsWith("gpt-") ? 272_000 : 200_000;
  }

  Duration lifetime(JsonNode request) {
    if (hasCacheOptions()) {
      boolean longer = request.at("/prompt_cache_options/ttl").asText().equals("12h");
      return longer ? TWELVE_HOURS : HALF_HOUR;
    }
    if (request.has("prompt_cache_options")) {
      throw new Rejection("prompt_cache_options needs GPT-5.6 or later");
    }
    boolean extended =
        id.startsWith("gpt-5.5") || request.path("prompt_cache_retention").asText().equals("24h");
    return extended ? HALF_HOUR : FakeProvider.SHORT_LIFETIME;
  }

  int reportedWrites(Tokens tokens) {
    return hasCacheOptions() ? tokens.written() : 0;
  }
}
