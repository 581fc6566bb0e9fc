package dev.simmer.boot.autoconfigure;

import dev.simmer.host.Host;
import java.net.URI;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The endpoint for callbacks, which is off until the service is given its public URL. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnProperty("simmer.callbacks.url")
class CallbackBeans {
  @Bean
  @ConditionalOnMissingBean(name = "simmerCallbacks")
  CallbackFilter simmerCallbacks(Host host, Environment environment) {
    return new CallbackFilter(
        host.jobs(), URI.create(environment.getRequiredProperty("simmer.callbacks.url").strip()));
  }
}
