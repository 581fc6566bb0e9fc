package dev.simmer.boot.autoconfigure;

import dev.simmer.audit.AuditPlugin;
import dev.simmer.boot.AgentTools;
import dev.simmer.boot.internal.ChatListenerPlugin;
import dev.simmer.guard.GuardPlugin;
import dev.simmer.host.Host;
import dev.simmer.sandbox.SandboxPlugin;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.springai.SimmerTools;
import dev.simmer.waits.WaitsPlugin;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** The plugins that come with the starter. They join the host as the application's own do. */
@Configuration(proxyBeanMethods = false)
@Import(ShellBeans.class)
class PluginBeans {
  /** It does nothing until it is enabled, and then confines any plugin's commands. */
  @Bean
  @ConditionalOnMissingBean
  SandboxPlugin simmerSandbox() {
    return new SandboxPlugin();
  }

  @Bean
  @ConditionalOnMissingBean
  GuardPlugin simmerGuard() {
    return new GuardPlugin();
  }

  @Bean
  @ConditionalOnMissingBean
  WaitsPlugin simmerWaits() {
    return new WaitsPlugin();
  }

  @Bean
  @ConditionalOnMissingBean
  AuditPlugin simmerAudit() {
    return new AuditPlugin();
  }

  @Bean
  @ConditionalOnMissingBean(name = "simmerSecrets")
  ToolPlugin simmerSecrets(ConfigurableEnvironment environment) {
    return new ServiceSecretsPlugin(environment);
  }

  @Bean
  @ConditionalOnMissingBean(name = "simmerAgentTools")
  ToolPlugin simmerAgentTools(ListableBeanFactory beans) {
    return SimmerTools.plugin(beans.getBeansWithAnnotation(AgentTools.class).values().toArray());
  }

  @Bean
  @ConditionalOnMissingBean(name = "simmerChatListener")
  ToolPlugin simmerChatListener() {
    return new ChatListenerPlugin();
  }

  @Bean
  @ConditionalOnProperty(PluginFolder.PROPERTY)
  @Nullable PluginReloader simmerPluginReloader(Environment environment, Host host) {
    return PluginFolder.in(environment)
        .map(folder -> new PluginReloader(folder, host))
        .orElse(null);
  }
}
