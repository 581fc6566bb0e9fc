package dev.simmer.boot.autoconfigure;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.boot.Conversations;
import dev.simmer.boot.internal.McpProperties;
import dev.simmer.boot.internal.SimmerProperties;
import dev.simmer.host.Host;
import dev.simmer.mcp.McpServlet;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The MCP endpoint, which is off by default. Spring Security says who a request's user is. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(McpProperties.class)
class McpBeans {
  private static final String ENABLED = "simmer.mcp.enabled";
  private static final String SERVLET = "dev.simmer.mcp.McpServlet";

  @Bean
  @ConditionalOnBooleanProperty(ENABLED)
  @ConditionalOnMissingClass(SERVLET)
  SmartInitializingSingleton simmerMcpLibraryCheck() {
    return () -> {
      throw new InvalidConfigurationPropertyValueException(
          ENABLED, true, "Add the dependency dev.simmer:simmer-mcp.");
    };
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnBooleanProperty(ENABLED)
  @ConditionalOnClass(name = SERVLET)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class Endpoint {
    /** The id of the chat with which customizers are called, so that they can tell MCP apart. */
    private static final String CHAT_ID = "mcp";

    /** The customizers are looked up late, because one of them depends on this servlet. */
    @Bean
    @ConditionalOnMissingBean
    McpServlet simmerMcp(
        Host host,
        McpProperties options,
        SimmerProperties.Shell shell,
        ObjectProvider<Conversations> conversations,
        ObjectProvider<ChatCustomizer> customizers) {
      McpServlet.Builder servlet =
          McpServlet.builder()
              .origins(options.origins())
              .sessions(options.sessions())
              .calls(options.calls())
              .requestsPerSecond(options.requestsPerSecond())
              .customizer(
                  (user, session) -> {
                    Chat chat = conversations.getObject().get(user, CHAT_ID);
                    Optional.ofNullable(shell.directory()).ifPresent(session::directory);
                    customizers.orderedStream().forEach(each -> each.session(chat, session));
                  });
      Optional.ofNullable(options.callLimit()).ifPresent(servlet::callLimit);
      return servlet.build(host);
    }

    @Bean
    ServletRegistrationBean<McpServlet> simmerMcpRegistration(
        McpServlet servlet, McpProperties options) {
      return new ServletRegistrationBean<>(servlet, options.path(), options.path() + "/");
    }

    @Bean
    LifeCycle simmerMcpLifeCycle(McpServlet servlet) {
      return new LifeCycle(servlet);
    }
  }

  /**
   * Closes the servlet after the host has drained, and before the web server waits for its
   * requests. It also ends the sessions of a user who is erased.
   */
  static final class LifeCycle implements SmartLifecycle, ChatCustomizer {
    private final McpServlet servlet;
    private volatile boolean running;

    LifeCycle(McpServlet servlet) {
      this.servlet = servlet;
    }

    @Override
    public void erase(String user) {
      servlet.closeSessionsOf(user);
    }

    @Override
    public void start() {
      running = true;
    }

    @Override
    public void stop() {
      running = false;
      servlet.close();
    }

    @Override
    public boolean isRunning() {
      return running;
    }

    @Override
    public boolean isPauseable() {
      return false;
    }

    @Override
    public int getPhase() {
      return DEFAULT_PHASE - 1;
    }
  }
}
