package dev.simmer.boot.autoconfigure;

import dev.simmer.springai.SimmerAnthropicCustomizer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What Spring AI's auto-configuration gives to its Anthropic client, if the service has that. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.ai.anthropic.AnthropicChatModel")
final class AnthropicBeans {
  @Bean
  @ConditionalOnMissingBean
  SimmerAnthropicCustomizer simmerAnthropicCustomizer() {
    return new SimmerAnthropicCustomizer();
  }
}
