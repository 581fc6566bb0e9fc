package dev.simmer.langchain4j;

import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.simmer.dialogue.spi.Dialogue;
import dev.simmer.host.Session;
import java.util.function.UnaryOperator;

/** Answers the requests to one wrapped model through a dialogue, whether it streams or not. */
record Replier(Session session, ChatRequestParameters defaults, Dialogue dialogue) {
  static Replier of(Session session, ChatRequestParameters defaults) {
    Dialect.of(defaults).modelOf(defaults).ifPresent(session.control()::assumeModel);
    return new Replier(session, defaults, Dialogue.of(session));
  }

  Replier with(UnaryOperator<Dialogue> change) {
    return new Replier(session, defaults, change.apply(dialogue));
  }

  /** Blocks until there is a reply that is fit to be stored. */
  ChatResponse reply(ChatRequest request, Transport transport) {
    Dialect dialect = Dialect.of(defaults);
    ChatRequestParameters parameters = defaults.overrideWith(request.parameters());
    // Tell the session the model first, because its prompt states the budget, which depends on the
    // model.
    dialect.modelOf(parameters).ifPresent(session.control()::assumeModel);
    ChatRequest whole =
        ChatRequest.builder().messages(request.messages()).parameters(parameters).build();
    ModelClient client = new ModelClient(dialect, whole, session.systemPrompt(), transport);
    return client.responseOf(dialogue.ask(client.history(), client));
  }
}
