package dev.simmer.examples.service;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.Chat;
import dev.simmer.boot.Conversations;
import dev.simmer.fakeprovider.FakeProvider;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.env.StandardEnvironment;

/** The service as it runs with a key. The browser's tests cover it with the scripted model. */
class ClaudeTest {
  @Test
  @Timeout(180)
  void theRealClientWorksInTheUsersWorkspaceWithACachedPrompt(@TempDir Path directory)
      throws Exception {
    // The tests' class path has a second logging backend, which Boot would refuse.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
    // The build's own properties, such as simmer.soak, would be refused as unknown settings.
    var environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .remove(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    var application = new SpringApplication(AgentService.class);
    application.setEnvironment(environment);
    try (FakeProvider provider = FakeProvider.start(() -> Duration.ZERO);
        var service =
            application.run(
                "--server.port=0",
                // The browser's tests cover the sandbox, which this machine may lack.
                "--simmer.sandbox.enabled=false",
                "--user.home=" + directory,
                "--spring.ai.anthropic.api-key=not-a-real-key",
                "--spring.ai.anthropic.base-url=" + provider.url())) {
      provider.script(toolCall("bash", "{\"command\": \"pwd; ls\"}"), text("Two scripts."));
      Chat chat = service.getBean(Conversations.class).get("alice", "first");

      assertThat(chat.send("What is there?").get()).isEqualTo("Two scripts.");
      assertThat(provider.exchanges().get(1).messages())
          .last()
          .asString()
          .contains("user-alice", "build.sh", "deploy.sh");
      assertThat(chat.ledger().cacheReadTokens()).isPositive();
    }
  }
}
