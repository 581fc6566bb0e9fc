package dev.simmer.boot.autoconfigure;

import com.google.common.base.Suppliers;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.boot.Conversations;
import dev.simmer.boot.ReplyListener;
import dev.simmer.boot.internal.AgentParts;
import dev.simmer.boot.internal.ChatService;
import dev.simmer.boot.internal.JdbcChatMemory;
import dev.simmer.boot.internal.MaskingLogFilter;
import dev.simmer.boot.internal.SimmerProperties;
import dev.simmer.host.Host;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.store.ConversationStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.LoggerFactory;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/**
 * Builds {@link Conversations} from the application's chat model. Each bean gives way to one of the
 * application's own. This comes before Spring AI's default memory, which a restart would lose.
 *
 * @since 0.2.0
 */
@AutoConfiguration(
    beforeName =
        "org.springframework.ai.model.chat.memory.autoconfigure.ChatMemoryAutoConfiguration")
@EnableConfigurationProperties({
  SimmerProperties.Store.class,
  SimmerProperties.Shell.class,
  SimmerProperties.Chats.class
})
@Import({
  PluginBeans.class,
  AnthropicBeans.class,
  CallbackBeans.class,
  WaitsBeans.class,
  McpBeans.class
})
public final class SimmerAutoConfiguration {
  SimmerAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  Configuration simmerConfiguration(Environment environment, BeanFactory beans) {
    return HostSettings.of(environment, beans);
  }

  @Bean
  Stores simmerStores(
      SimmerProperties.Store options,
      @Qualifier("simmerDataSource") Optional<DataSource> connections,
      Environment environment) {
    String name = environment.getProperty("spring.application.name", "application");
    return new Stores(options, connections, name);
  }

  @Bean
  @ConditionalOnMissingBean
  InboxStore simmerStore(Stores stores) {
    return stores.forJobs();
  }

  @Bean
  @ConditionalOnMissingBean
  Host simmerHost(
      Configuration settings,
      InboxStore store,
      ObjectProvider<ToolPlugin> plugins,
      ObjectProvider<HostClock> clock,
      Environment environment,
      // It is asked for so that it filters from before a plugin registers until the host has
      // closed.
      @Qualifier("simmerLogMasking") Optional<AutoCloseable> unusedLogMasking) {
    Host.Builder host = Host.builder().configuration(settings).store(store);
    plugins.orderedStream().forEach(host::plugin);
    PluginFolder.in(environment).ifPresent(host::pluginDirectory);
    clock.ifAvailable(host::clock);
    return host.build();
  }

  @Bean
  @ConditionalOnMissingBean
  ConversationStore simmerConversationStore(Stores stores, InboxStore jobs) {
    return stores.forConversations(jobs);
  }

  @Bean
  @ConditionalOnMissingBean
  ChatMemory simmerChatMemory(ConversationStore store) {
    return new JdbcChatMemory(store);
  }

  @Bean
  @ConditionalOnMissingBean(Conversations.class)
  ChatService simmerConversations(
      Host host,
      ChatModel model,
      ChatMemory memory,
      ConversationStore store,
      InboxStore jobs,
      ObjectProvider<ReplyListener> listeners,
      SimmerProperties.Chats options,
      SimmerProperties.Shell shell,
      ObjectProvider<ChatCustomizer> customizers,
      ObjectProvider<ObservationRegistry> observations,
      ObjectProvider<MeterRegistry> meters,
      Environment environment) {
    SandboxCheck.requireIfAsked(environment, host);
    AgentParts parts =
        new AgentParts(
            host,
            model,
            memory,
            observations.getIfUnique(() -> ObservationRegistry.NOOP),
            customizers.orderedStream().toList(),
            // A listener may well depend on the conversations, so it is looked up later.
            Suppliers.memoize(() -> listeners.orderedStream().toList()),
            options,
            shell);
    return new ChatService(parts, store, jobs, meters.getIfUnique(CompositeMeterRegistry::new));
  }

  @org.springframework.context.annotation.Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "ch.qos.logback.classic.LoggerContext")
  static class LogbackBeans {
    @Bean
    @ConditionalOnMissingBean(name = "simmerLogMasking")
    AutoCloseable simmerLogMasking() {
      return new MaskingLogFilter(LoggerFactory.getILoggerFactory());
    }
  }

  @org.springframework.context.annotation.Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnBooleanProperty(name = "management.health.simmer.enabled", matchIfMissing = true)
  static class HealthBeans {
    @Bean
    @ConditionalOnMissingBean(name = "simmerHealthIndicator")
    HealthIndicator simmerHealthIndicator(
        Host host, ConversationStore store, Conversations conversations) {
      return new SimmerHealthIndicator(host, store, conversations);
    }
  }
}
