package dev.simmer.springai;

import java.time.Duration;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.prompt.ChatOptions;

/** Asks for each reply as a whole. */
final class CallClient extends ChainClient {
  /** The providers' own SDKs wait this long. Spring AI's one minute ends many a long reply. */
  private static final Duration LONGEST_CALL = Duration.ofMinutes(10);

  private final CallAdvisorChain chain;
  private final CallAdvisor after;

  CallClient(ChatClientRequest asked, CallAdvisorChain chain, CallAdvisor after) {
    super(asked);
    this.chain = chain;
    this.after = after;
  }

  @Override
  void exchange(Purpose purpose, ChatClientRequest request, ReplyChunks reply) {
    ChatClientRequest meant =
        purpose == Purpose.SUMMARY ? UnloggedPrompt.withoutOutputFormat(request) : request;
    reply.add(chain.copy(after).nextCall(UnloggedPrompt.of(meant, chain)));
  }

  @Override
  ChatOptions patient(ChatOptions options) {
    return dialect.withTimeout(options, dialect.timeoutOf(options).orElse(LONGEST_CALL));
  }
}
