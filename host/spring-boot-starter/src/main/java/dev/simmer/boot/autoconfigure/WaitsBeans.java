package dev.simmer.boot.autoconfigure;

import dev.simmer.host.Host;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The Actuator endpoint for waits, if the application has the Actuator and asks for it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
class WaitsBeans {
  @Bean
  @ConditionalOnAvailableEndpoint
  WaitsEndpoint simmerWaitsEndpoint(Host host) {
    return new WaitsEndpoint(host.jobs());
  }
}
