package dev.simmer.springai;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.client.ChatClientAttributes;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.advisor.ChatModelCallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;

/**
 * A prompt that keeps the conversation out of the log. Spring AI's clients log the whole prompt of
 * a call whose answer has no content.
 */
final class UnloggedPrompt extends Prompt {
  private UnloggedPrompt(Prompt prompt) {
    super(prompt.getInstructions(), prompt.getOptions());
  }

  /** Returns a copy of {@code request} whose prompt reaches the model as one of these. */
  static ChatClientRequest of(ChatClientRequest request, CallAdvisorChain chain) {
    // For entity(), Spring AI's last advisor adds an output format to a plain copy of the prompt.
    // So that advisor is run here first, and the real one is left no format to add.
    ChatClientRequest.Builder unlogged = ChatClientRequest.builder();
    ChatModel recorder =
        formatted -> {
          unlogged.prompt(new UnloggedPrompt(formatted));
          return new ChatResponse(List.of());
        };
    ChatModelCallAdvisor.builder().chatModel(recorder).build().adviseCall(request, chain);
    return withoutOutputFormat(unlogged.context(request.context()).build());
  }

  static ChatClientRequest withoutOutputFormat(ChatClientRequest request) {
    Map<String, Object> context = new HashMap<>(request.context());
    context.remove(ChatClientAttributes.OUTPUT_FORMAT.getKey());
    context.remove(ChatClientAttributes.STRUCTURED_OUTPUT_SCHEMA.getKey());
    return new ChatClientRequest(request.prompt(), context);
  }

  @Override
  public String toString() {
    return "(not logged)";
  }
}
