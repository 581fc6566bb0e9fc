package dev.simmer.langchain4j;

import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;

/** One of LangChain4j's ways to send a request, made to wait for the whole response. */
interface Transport {
  /**
   * Sends a request.
   *
   * @param forCaller whether the caller waits for this response, and so may be shown its stream
   */
  ChatResponse send(ChatRequest request, boolean forCaller);

  /** Returns the text that the caller has been shown of the latest response that was for it. */
  default String streamedText() {
    return "";
  }
}
