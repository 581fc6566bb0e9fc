package dev.simmer.fakeprovider;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * Shows that the fake cache misses when a real one would. Otherwise the adapters' tests would prove
 * nothing by seeing no miss.
 */
class PrefixCacheTest {
  private static final String MARKED =
      """
      {"model": "m", "max_tokens": 99, "cache_control": {"type": "ephemeral"},
       "tools": [{"name": "build", "input_schema": {"type": "object"},
                  "function": {"name": "build"}}],
       "system": "Be brief.%s",
       "messages": [{"role": "user", "content": "Hello"}]}
      """
          .formatted(" Take care.".repeat(400));

  private final PrefixCache cache = new PrefixCache();

  @Test
  void anEntryLivesFiveMinutesFromItsLastUse() throws Exception {
    int written = use(MARKED, 0).written();

    assertThat(written).isPositive();
    assertThat(use(MARKED, 300).read()).isEqualTo(written);
    assertThat(use(MARKED, 600).read()).isEqualTo(written);
    assertThat(use(MARKED, 901).read()).isZero();
  }

  @Test
  void theLongTierLivesAnHour() throws Exception {
    String forAnHour = MARKED.replace("\"ephemeral\"", "\"ephemeral\", \"ttl\": \"1h\"");
    use(forAnHour, 0);

    assertThat(use(forAnHour, 3600).read()).isPositive();
    assertThat(use(forAnHour, 7201).read()).isZero();
  }

  @Test
  void aLongerConversationReadsTheOldPartAndWritesTheNew() throws Exception {
    int written = use(MARKED, 0).written();

    Tokens next =
        use(MARKED.replace("\"Hello\"}", "\"Hello\"}, {\"role\":\"user\",\"content\":\"?\"}"), 1);

    assertThat(next.read()).isEqualTo(written);
    assertThat(next.written()).isPositive();
  }

  @Test
  void aChangeAnywhereInThePrefixMisses() throws Exception {
    use(MARKED, 0);

    assertThat(use(MARKED.replace("build", "Build"), 1).read()).isZero();
    assertThat(use(MARKED.replace("brief", "kind"), 1).read()).isZero();
    assertThat(use(MARKED.replace("\"m\"", "\"n\""), 1).read()).isZero();
    assertThat(use(MARKED.replace("99,", "99, \"thinking\": {\"type\": \"adaptive\"},"), 1).read())
        .isZero();
  }

  @Test
  void aShortPromptIsNotCached() throws Exception {
    assertThat(use(MARKED.replace(" Take care.", ""), 0).written()).isZero();
  }

  @Test
  void anthropicCachesNothingUnaskedAndOpenAiEverything() throws Exception {
    String unmarked =
        MARKED.replace("cache_control", "metadata").replace("Hello", "Hello".repeat(999));
    Prompt openAi = new OpenAiChat().read(FakeProvider.JSON.readTree(unmarked));

    assertThat(use(unmarked, 0).written()).isZero();
    assertThat(cache.use(openAi, ofSeconds(0)).uncached()).isZero();
    assertThat(cache.use(openAi, ofSeconds(1)).written()).isZero();
  }

  private Tokens use(String request, int second) throws Exception {
    return cache.use(
        new AnthropicMessages().read(FakeProvider.JSON.readTree(request)), ofSeconds(second));
  }
}
