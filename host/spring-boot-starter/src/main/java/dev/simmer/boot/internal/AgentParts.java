package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.springai.SimmerAdvisor;
import dev.simmer.springai.SimmerToolLoop;
import dev.simmer.springai.SimmerTools;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.util.StringUtils;

/** The application's beans from which each conversation's session and chat client are made. */
public record AgentParts(
    Host host,
    ChatModel model,
    ChatMemory memory,
    ObservationRegistry observations,
    List<ChatCustomizer> customizers,
    SimmerProperties.Chats options,
    SimmerProperties.Shell shell) {
  Session openSession(
      Chat chat,
      String sessionId,
      ChatListenerPlugin.Listener listener,
      Consumer<String> onDisplaced) {
    Session.Builder session =
        host.newSession()
            .attribute(Attribute.USER, chat.user())
            .attribute(ChatListenerPlugin.LISTENER, listener)
            .onApproval(approval -> listener.onJobChange().run());
    Optional.ofNullable(shell.directory()).ifPresent(session::directory);
    customizers.forEach(customizer -> customizer.session(chat, session));
    return session.id(sessionId).onDisplaced(onDisplaced).open();
  }

  ChatClient newClient(Chat chat, Session session, Advisor... advisors) {
    ToolCallingManager calls =
        ToolCallingManager.builder()
            .observationRegistry(observations)
            .unlimitedCallsPerTool()
            .maxTotalToolCalls(options.maxCallsPerTurn())
            .build();
    ChatClient.Builder client =
        ChatClient.builder(model, observations, null, null)
            .defaultTools(SimmerTools.provider(session))
            .defaultAdvisors(SimmerToolLoop.of(calls))
            .defaultAdvisors(advisors);
    Optional.ofNullable(options.systemPrompt())
        .filter(StringUtils::hasText)
        .ifPresent(client::defaultSystem);
    customizers.forEach(customizer -> customizer.client(chat, client));
    return client.build();
  }

  SimmerAdvisor advisorOf(Session session) {
    SimmerAdvisor advisor = SimmerAdvisor.of(session);
    advisor = options.promptCaching() ? advisor.caching() : advisor;
    advisor = options.compaction() ? advisor.compacting(options.contextWindowTokens()) : advisor;
    return options.keepWarm() ? advisor.keepingWarm() : advisor;
  }
}
