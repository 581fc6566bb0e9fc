package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.simmer.audit.AuditPlugin;
import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.guard.GuardPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.sandbox.SandboxPlugin;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.store.JdbcStore;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.waits.WaitsPlugin;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The starter's beans give way to the application's. */
class ReplacedBeansTest extends ServiceFixture {
  @Test
  void everyBeanGivesWay() {
    TestService service =
        start(
            context -> {
              ToolPlugin idle = registry -> {};
              context.registerBean(Configuration.class, () -> Configuration.builder().build());
              context.registerBean(InboxStore.class, this::otherStore);
              context.registerBean(Host.class, () -> Host.builder().build());
              context.registerBean(
                  ChatMemory.class, () -> MessageWindowChatMemory.builder().build());
              context.registerBean(
                  Conversations.class,
                  () -> Reflection.newProxy(Conversations.class, (proxy, method, given) -> 0));
              context.registerBean("simmerDataSource", DataSource.class, this::otherDatabase);
              context.registerBean(
                  "simmerHealthIndicator", HealthIndicator.class, () -> Health.up()::build);
              context.register(
                  TerminalPlugin.class,
                  BashTimeoutPlugin.class,
                  SandboxPlugin.class,
                  GuardPlugin.class,
                  WaitsPlugin.class,
                  AuditPlugin.class);
              Stream.of("simmerSecrets", "simmerAgentTools", "simmerChatListener")
                  .forEach(name -> context.registerBean(name, ToolPlugin.class, () -> idle));
            },
            "simmer.shell.enabled=true",
            "simmer.shell.directory=" + directory,
            "simmer.sandbox.enabled=false");

    // The first two only lead to simmerDataSource, and the others confine the shell.
    assertThat(service.beansOfTheStarter())
        .containsExactlyInAnyOrder(
            "simmerStores",
            "simmerConversationStore",
            "simmerAnthropicCustomizer",
            "simmerUserDirectories",
            "simmerServicePrivacy",
            "simmerSandboxCheck");
    assertThat(directory.resolve("store.db")).doesNotExist();
  }

  @Test
  void aHostOfTheApplicationsOwnServesTheConversations() {
    Chat chat =
        start(
                context ->
                    context.registerBean(
                        Host.class,
                        () -> {
                          Host.Builder host =
                              Host.builder().store(context.getBean(InboxStore.class));
                          context.getBeanProvider(ToolPlugin.class).forEach(host::plugin);
                          return host.build();
                        }))
            .chat();
    Page page = new Page(chat);
    chat.send(Builds.inBackground("app")).join();

    builds.finish("app");

    assertThat(page.await(ChatEvent.Wake.class).text()).contains("built <app>");
  }

  @Test
  void theApplicationsUsualDataSourceIsLeftAlone() {
    start(context -> context.registerBean("dataSource", DataSource.class, this::otherDatabase))
        .chat()
        .send("hi")
        .join();

    assertThat(directory.resolve("other.db")).doesNotExist();
  }

  @Test
  void thePasswordInTheStoresUrlIsMaskedWhateverTheStoreIs() {
    Chat chat =
        start(
                context -> {
                  context.registerBean(InboxStore.class, this::otherStore);
                  context.registerBean("simmerDataSource", DataSource.class, this::otherDatabase);
                },
                "simmer.store.url=jdbc:postgresql:unused?password=open%20sesame&user=simmer")
            .chat();
    // The secret is masked in the message already, so the model may ask for either name.
    Stream.of("open sesame", "[masked]").forEach(builds::finish);

    chat.send(Builds.inForeground("open sesame")).join();

    assertThat(((ChatEvent.Result) chat.history().get(2)).text()).contains("built <[masked]>");
  }

  @Test
  void aBeanThatWouldLoseTheSandboxStopsTheStart() {
    List<Consumer<AnnotationConfigApplicationContext>> losers =
        List.of(
            context -> context.registerBean(Host.class, () -> Host.builder().build()),
            context ->
                context.registerBean(Configuration.class, () -> Configuration.builder().build()));

    assertThat(losers)
        .allSatisfy(
            beans ->
                assertThatThrownBy(() -> start(beans, "simmer.sandbox.enabled=true"))
                    .hasStackTraceContaining("would not confine commands"));
  }

  private InboxStore otherStore() {
    return JdbcStore.open(directory.resolve("other-store.db").toString());
  }

  private DataSource otherDatabase() {
    return new DriverManagerDataSource("jdbc:sqlite:" + directory.resolve("other.db"));
  }
}
