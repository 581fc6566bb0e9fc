package dev.simmer.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.ChatEvent.Call;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.boot.internal.JdbcChatMemory;
import dev.simmer.store.JdbcStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Every release opens the conversations that an earlier one stored. */
class FormatTest extends ServiceFixture {
  private static final String SESSION = "chat-73b575659253e4b97ac9fbeecc94f608";

  @Test
  void version1GoesOnInSqlite() {
    goesOn(version1(sqlite()));
  }

  @Test
  void version1GoesOnInPostgres() {
    try (Postgres postgres = new Postgres()) {
      goesOn(version1(postgres.url()));
    }
  }

  @Test
  void messagesAreStillWrittenAsInVersion1() {
    DataSource database = version1(sqlite());
    try (JdbcStore store = JdbcStore.builder(database).open()) {
      ChatMemory memory = new JdbcChatMemory(store.conversations());

      memory.add("copy", memory.get(SESSION));
    }

    assertThat(bodies(database, "copy")).hasSize(9).isEqualTo(bodies(database, SESSION));
  }

  /** The fixture is the store's, and has a job that was running when its instance was killed. */
  @Test
  void whatRelease020LeftGoesOnAndItsLostJobWakesItsConversation() throws IOException {
    Path fixtures =
        Path.of(System.getProperty("simmer.root"), "host/store/src/test/resources/fixtures");
    Files.copy(fixtures.resolve("release-0.2.0.db"), directory.resolve("store.db"));

    Conversations conversations = start().conversations();

    Chat zoes = conversations.get("zoë", "main");
    assertThat(zoes.history()).contains(new Message("And this? 🙂 \0 C:\\new"));
    assertThat(zoes.send("hi").join()).isEqualTo("You said hi");
    assertThat(new Page(conversations.get("bob", "second")).await(Wake.class).text())
        .contains("lost");
  }

  private void goesOn(DataSource database) {
    TestService service = startOn(database);
    Chat chat = service.conversations().get("zoë", "main");
    assertThat(service.conversations().list("zoë"))
        .containsExactly(
            new Conversations.Summary(
                "main", Builds.inBackground("app"), Instant.ofEpochMilli(1798514480011L)));
    assertThat(chat.history())
        .extracting(ChatEvent::getType)
        .containsExactly("message", "call", "result", "reply", "wake", "reply", "message", "reply");
    assertThat(((Call) chat.history().get(1)).tool()).isEqualTo("build");
    assertThat(((Wake) chat.history().get(4)).jobIds()).containsExactly("build_1");
    assertThat(chat.history()).contains(new Message("And this? 🙂"));

    assertThat(chat.send("hi").join()).isEqualTo("You said hi");

    assertThat(model.prompts.get(0).getContents()).contains("built <app>", "A picture.");
    assertThat(chat.ledger()).isEqualTo(new ChatLedger(4, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  private TestService startOn(DataSource database) {
    return start(
        context -> context.registerBean("simmerDataSource", DataSource.class, () -> database));
  }

  private String sqlite() {
    return "jdbc:sqlite:" + directory.resolve("chats.db");
  }

  private static DataSource version1(String url) {
    DataSource database = new DriverManagerDataSource(url);
    new ResourceDatabasePopulator(new ClassPathResource("fixtures/chats-version-1.sql"))
        .execute(database);
    return database;
  }

  private static List<JsonNode> bodies(DataSource database, String conversation) {
    return JdbcClient.create(database)
        .sql("SELECT body FROM simmer_messages WHERE session_id = ? ORDER BY position")
        .param(conversation)
        .query((row, number) -> JsonMapper.shared().readTree(row.getString(1)))
        .list();
  }
}
