package dev.simmer.boot.internal;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.boot.ReplyListener;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.springai.SimmerAdvisor;
import dev.simmer.springai.SimmerToolLoop;
import dev.simmer.springai.SimmerTools;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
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
    Supplier<List<ReplyListener>> listeners,
    SimmerProperties.Chats options,
    SimmerProperties.Shell shell) {
  /** Returns a session as it is before the application has had its say. */
  Session.Builder plainSession(Chat chat, Runnable onApproval) {
    Session.Builder session =
        host.newSession()
            .attribute(Attribute.USER, chat.user())
            .onApproval(approval -> onApproval.run());
    Optional.ofNullable(shell.directory()).ifPresent(session::directory);
    return session;
  }

  Session.Builder customizedSession(Chat chat, Runnable onApproval) {
    Session.Builder session = plainSession(chat, onApproval);
    customizers.forEach(customizer -> customizer.session(chat, session));
    return session;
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

  SimmerAdvisor advisorOf(Session session, LongPredicate mayRefresh) {
    SimmerAdvisor advisor = SimmerAdvisor.of(session);
    advisor = options.promptCaching() ? advisor.caching() : advisor;
    advisor = options.compaction() ? advisor.compacting(options.contextWindowTokens()) : advisor;
    return options.keepWarm() ? advisor.keepingWarm(mayRefresh) : advisor;
  }
}
