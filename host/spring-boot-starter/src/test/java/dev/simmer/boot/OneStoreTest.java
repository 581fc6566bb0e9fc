package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Jobs and conversations are in one store, in which each application has its own. */
class OneStoreTest extends ServiceFixture {
  @Test
  void applicationsOnOneDatabaseShareNoConversation() {
    TestService billing = start("spring.application.name=billing");
    TestService support = start("spring.application.name=support");
    billing.chat().send("my invoice").join();

    support.chat().send("hi").join();

    assertThat(support.chat().history())
        .containsExactly(new ChatEvent.Message("hi"), new ChatEvent.Reply("You said hi"));
    assertThat(start("simmer.store.application=billing").chat().history())
        .contains(new ChatEvent.Message("my invoice"));
  }

  @Test
  void theApplicationsDataSourceHoldsJobsAndConversations() {
    try (Postgres postgres = new Postgres()) {
      DataSource connections = new DriverManagerDataSource(postgres.url());
      try (TestService service =
          start(
              context ->
                  context.registerBean("simmerDataSource", DataSource.class, () -> connections),
              "simmer.store.url=",
              "spring.application.name=" + UUID.randomUUID())) {
        service.chat().send(Builds.inBackground("app")).join();

        String query =
            "SELECT owner || ' ' || id FROM simmer_jobs JOIN simmer_conversations USING (session_id)";
        assertThat(JdbcClient.create(connections).sql(query).query(String.class).list())
            .containsExactly("alice build_1");
      }
    }
  }

  @Test
  void aDisplacedInstanceDropsItsStaleReplyAndServesTheConversationAgain() {
    CompletableFuture<Boolean> thawed = new CompletableFuture<>();
    model.beforeAnswer =
        prompt -> {
          if (prompt.getUserMessage().getText().equals("slow") && model.prompts.size() == 1) {
            thawed.join();
          }
        };
    JdbcClient sql = JdbcClient.create(new DriverManagerDataSource("jdbc:sqlite:" + store()));
    Chat onFirst = start().chat();
    CompletableFuture<String> slow = onFirst.send("slow");
    TestService.eventually().until(() -> !model.prompts.isEmpty());
    long first = sql.sql("SELECT id FROM simmer_hosts").query(Long.class).single();
    sql.sql("UPDATE simmer_hosts SET seen_at = 0").update();
    Chat onSecond = start().chat();
    assertThat(onSecond.send("meanwhile").join()).isEqualTo("You said meanwhile");
    sql.sql("UPDATE simmer_hosts SET seen_at = unixepoch() * 1000 WHERE id = ?")
        .param(first)
        .update();

    thawed.complete(true);

    assertThat(slow).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("You said slow");
    assertThat(onFirst.send("again").join()).isEqualTo("You said again");
    assertThat(onSecond.history())
        .filteredOn(ChatEvent.Reply.class::isInstance)
        .extracting("text")
        .containsExactly("You said slow", "You said meanwhile", "You said again");
  }
}
