package dev.simmer.examples.service;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Serves Claude if {@code ANTHROPIC_API_KEY} is set, and a scripted model otherwise. */
@SpringBootApplication(proxyBeanMethods = false)
public final class AgentService {
  AgentService() {}

  /** Starts the service, and prints where and how to sign in. */
  public static void main(String[] args) {
    SpringApplication application = new SpringApplication(AgentService.class);
    if (!StringUtils.hasText(System.getenv("ANTHROPIC_API_KEY"))) {
      application.setAdditionalProfiles(ScriptedModel.PROFILE);
    }

    var context = application.run(args);

    Environment settings = context.getEnvironment();
    System.out.println(context.getBean(Users.class).describe());
    System.out.println(
        settings.resolvePlaceholders("Open http://${server.address}:${local.server.port}"));
  }
}
