package dev.simmer.fakeprovider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the fake refuses the refreshes that a real provider would. */
class OutputLimitsTest {
  static final Map<String, WireFormat> APIS =
      Map.of(
          "messages",
          new AnthropicMessages(),
          "chat",
          new OpenAiChat(),
          "responses",
          new OpenAiResponses());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | messages  | claude  | "max_tokens": 0
          true  | messages  | claude  | "max_tokens": 0, "thinking": {"type": "adaptive"}
          true  | messages  | claude  | "max_tokens": 1, "stream": true
          false | messages  | claude  | "max_tokens": 0, "stream": true
          false | messages  | claude  | "max_tokens": 0, "tool_choice": {"type": "any"}
          false | messages  | claude  | "max_tokens": 0, "output_config": {"format": {}}
          false | messages  | claude  | "max_tokens": 1, "thinking": {"budget_tokens": 1024}
          true  | chat      | gpt-4.1 | "max_tokens": 1
          true  | chat      | gpt-5   | "max_completion_tokens": 64
          false | chat      | gpt-5   | "max_completion_tokens": 1
          false | chat      | o3      | "max_tokens": 64
          false | chat      | gpt-5.6 | "prompt_cache_options": {"prewarm": true}
          true  | responses | gpt-5   | "max_output_tokens": 16
          false | responses | gpt-5   | "max_output_tokens": 15
          true  | responses | gpt-5.6 | "prompt_cache_options": {"prewarm": true}
          false | responses | gpt-5   | "prompt_cache_options": {"prewarm": true}
          """)
  void aRefreshIsAcceptedOrRefused(boolean accepted, String api, String model, String fields)
      throws Exception {
    JsonNode request =
        FakeProvider.JSON.readTree(
            "{\"model\": \"%s\", \"messages\": [{\"role\": \"user\", \"content\": \"Hello\"}], %s}"
                .formatted(model, fields));

    if (accepted) {
      assertThat(APIS.get(api).read(request).isRefresh()).isTrue();
    } else {
      assertThatExceptionOfType(Rejection.class).isThrownBy(() -> APIS.get(api).read(request));
    }
  }
}
