package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.ToolDefinition;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.Setting;
import dev.simmer.sdk.Attribute;
import dev.simmer.springai.SimmerTools;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the starter makes of an application's beans and properties. */
class BeansTest extends ServiceFixture {
  @AgentTools
  static class Chosen {
    @Tool
    String whoAsks(ToolContext context) {
      return SimmerTools.job(context).context().attribute(Attribute.USER).orElseThrow()
          + " of "
          + context.getContext().get("tenant");
    }
  }

  static class NotChosen {
    @Tool
    void dropTables() {}
  }

  static class Tenant implements ChatCustomizer {
    @Override
    public void client(Chat chat, ChatClient.Builder client) {
      client.defaultToolContext(Map.of("tenant", "acme"));
    }
  }

  @Test
  void pluginsAndChosenToolsJoinButOtherToolsAndTheShellDoNot() {
    TestService service =
        start(
            context -> context.register(Chosen.class, NotChosen.class, Tenant.class),
            "simmer.chat.system-prompt=Be {brief}.");

    try (Session session = service.bean(Host.class).newSession().open()) {
      assertThat(session.tools())
          .extracting(ToolDefinition::name)
          .containsExactly("build", "jobs", "whoAsks");
    }
    assertThat(resultOf(service, "/whoAsks {}")).contains("alice of acme");
    assertThat(model.prompts.get(0).getSystemMessage().getText()).startsWith("Be {brief}.");
    assertThatThrownBy(() -> service.bean(DataSource.class)).hasMessageContaining("No qualifying");
  }

  @Test
  void aCallOfAToolThatDoesNotExistGoesBackToTheModel() {
    assertThat(resultOf(start(), "/bash {\"command\": \"ls\"}")).contains("bash", "build");
  }

  @Test
  void aTurnWithTooManyCallsEndsAndSaysSo() {
    Chat chat = start("simmer.chat.max-calls-per-turn=2").chat();
    Page page = new Page(chat);
    model.repeatsCalls = true;

    var unused = chat.send("/jobs {\"action\": \"list\"}");

    assertThat(page.await(ChatEvent.Failure.class).text()).contains("2 tool calls");
    model.repeatsCalls = false;
    assertThat(chat.send("hi").join()).isEqualTo("You said hi");
  }

  @Test
  void theShellSeesNoProvidersKeyEvenIfItIsListed() {
    Map<String, String> variables =
        Map.of(
            "PATH", System.getenv("PATH"),
            "OPENAI_API_KEY", "sk-from-a-variable",
            "LLM", "sk-from-a-property",
            "SPRING_AI_MISTRALAI_APIKEY", "short",
            "COLOUR", "green",
            "SIMMER_SANDBOX_VARIABLES", "[\"COLOUR\", \"LLM\", \"OPENAI_API_KEY\"]");
    TestService service =
        start(
            context ->
                context.registerBean(
                    Configuration.class,
                    () -> Configuration.builder().environment(variables).build()),
            "simmer.shell.enabled=true",
            "simmer.shell.directory=" + directory,
            "simmer.sandbox.enabled=false",
            "llm=sk-from-a-property",
            "spring.ai.anthropic.api-key=${llm}");

    assertThat(
            resultOf(service, "/bash {\"command\": \"env; echo sk-from-a-{property,variable}\"}"))
        .contains("COLOUR=green", directory.getFileName().toString(), "[masked] [masked]")
        .doesNotContain("sk-from-a-p", "sk-from-a-v", "LLM=", "_API_KEY", "APIKEY");
  }

  @Test
  void theSandboxMayStayOnWhileTheShellIsOff() {
    assertThat(start("simmer.sandbox.enabled=true").bean(Host.class).settings())
        .extracting(setting -> setting.key() + "=" + setting.json())
        .contains("sandbox.enabled=true");
  }

  @Test
  void aListMayComeFromSpringsIndexedVariables() {
    var variables =
        new SystemEnvironmentPropertySource(
            "test-systemEnvironment",
            Map.of("SIMMER_GUARD_DENY_0", "sudo *", "SIMMER_GUARD_HIDEENV_0", "DB_*"));
    Host host =
        start(context -> context.getEnvironment().getPropertySources().addFirst(variables))
            .bean(Host.class);

    assertThat(host.settings())
        .extracting(setting -> setting.key() + "=" + setting.json())
        .contains("guard.deny=[\"sudo *\"]", "guard.hideEnv=[\"DB_*\"]");
  }

  @Test
  void propertiesBecomeSettingsHoweverTheyAreSpelt() {
    Host host =
        start(
                "simmer.prompt-cache.ttl-seconds=${half:150}",
                "simmer.limits.hostJobs=7",
                "simmer.guard.ask=git push *, rm *",
                "simmer.guard.deny[0]=cut -d, *",
                "simmer.guard.deny[1]=sudo *")
            .bean(Host.class);

    assertThat(host.settings())
        .extracting(setting -> setting.key() + "=" + setting.json().replace(", \"", ",\""))
        .contains(
            "promptCache.ttlSeconds=150",
            "limits.hostJobs=7",
            "guard.ask=[\"git push *\",\"rm *\"]",
            "guard.deny=[\"cut -d, *\",\"sudo *\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "simmer.guard.dney=rm *, did you mean guard.deny?",
    "simmer.shell=true, simmer.shell",
    "simmer.shell.enabeld=true, simmer.shell.enabeld",
    "simmer.shell.directory=/no/such/place, is not a directory",
    "simmer.chat.max-calls-per-turn=0, must be positive",
    "simmer.store.url=postgres://db/agents, jdbc:postgresql://HOST",
  })
  void aMistakeInAPropertyStopsTheStartAndIsNamed(String property, String complaint) {
    assertThatThrownBy(() -> start(property)).hasStackTraceContaining(complaint);
  }

  @Test
  void anotherMemoryIsUsedUnlessItDropsToolCalls() {
    ChatMemory own = MessageWindowChatMemory.builder().maxMessages(4).build();
    Chat chat = start(context -> context.registerBean(ChatMemory.class, () -> own)).chat();
    List.of("one", "two", "three").forEach(message -> chat.send(message).join());
    assertThat(chat.history()).hasSize(4).startsWith(new ChatEvent.Message("two"));

    assertThatThrownBy(() -> start(context -> context.register(TextOnlyMemory.class)))
        .hasStackTraceContaining("drops tool calls");
  }

  @Test
  void anIdeKnowsEveryPropertyAndEverySettingWithItsDefault() throws IOException {
    List<Setting> settings =
        start(
                "simmer.shell.enabled=true",
                "simmer.shell.directory=" + directory,
                "simmer.terminal.survive-seconds=600",
                "simmer.sandbox.enabled=false")
            .bean(Host.class)
            .settings();
    Map<ConfigurationPropertyName, JsonNode> known = new HashMap<>();
    for (var file :
        Collections.list(
            getClass()
                .getClassLoader()
                .getResources("META-INF/spring-configuration-metadata.json"))) {
      try (InputStream json = file.openStream()) {
        for (JsonNode property : JsonMapper.shared().readTree(json).path("properties")) {
          known.put(nameOf(property.path("name").asString()), property);
        }
      }
    }

    assertThat(known.get(nameOf("simmer.chat.idle-timeout")).path("description").asString())
        .contains("released");
    assertThat(settings)
        .allSatisfy(
            setting -> {
              JsonNode property = known.get(nameOf("simmer." + setting.key()));
              assertThat(property)
                  .as("%s in additional-spring-configuration-metadata.json", setting.key())
                  .isNotNull();
              assertThat(property.path("description").asString()).isNotBlank();
              if (setting.value() instanceof Number || setting.value() instanceof Boolean) {
                assertThat(property.path("defaultValue").toString()).isEqualTo(setting.json());
              }
            });
  }

  private static ConfigurationPropertyName nameOf(String key) {
    return ConfigurationPropertyName.adapt(key, '.');
  }

  private static String resultOf(TestService service, String message) {
    service.chat().send(message).join();
    return ((ChatEvent.Result) service.chat().history().get(2)).text();
  }

  /** Keeps a message's text alone, as Spring AI's JDBC repository does. */
  static class TextOnlyMemory implements ChatMemory {
    private final ChatMemory kept = MessageWindowChatMemory.builder().build();

    @Override
    public void add(String id, List<Message> messages) {
      messages.forEach(message -> kept.add(id, new AssistantMessage(message.getText())));
    }

    @Override
    public List<Message> get(String id) {
      return kept.get(id);
    }

    @Override
    public void clear(String id) {
      kept.clear(id);
    }
  }
}
