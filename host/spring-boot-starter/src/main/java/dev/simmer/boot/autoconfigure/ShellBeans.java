package dev.simmer.boot.autoconfigure;

import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.boot.internal.SimmerProperties;
import dev.simmer.host.Host;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.terminal.TerminalPlugin;
import java.io.IOException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** The shell, and what confines it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("simmer.shell.enabled")
class ShellBeans {
  @Bean
  @ConditionalOnMissingBean
  TerminalPlugin simmerTerminal() {
    return new TerminalPlugin();
  }

  @Bean
  @ConditionalOnMissingBean
  BashTimeoutPlugin simmerBashTimeout() {
    return new BashTimeoutPlugin();
  }

  @Bean
  UserDirectories simmerUserDirectories(SimmerProperties.Shell shell, Environment environment)
      throws IOException {
    return UserDirectories.of(shell, environment);
  }

  @Bean
  ToolPlugin simmerServicePrivacy(ConfigurableEnvironment environment, UserDirectories users) {
    return new ServicePrivacyPlugin(environment, users.root());
  }

  @Bean
  SmartInitializingSingleton simmerSandboxCheck(
      Environment environment, Host host, UserDirectories users) {
    return () -> SandboxCheck.tryIfAsked(environment, host, users);
  }
}
