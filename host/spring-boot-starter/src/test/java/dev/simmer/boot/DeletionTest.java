package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.boot.ChatEvent.Job;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Reset;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.sdk.Attribute;
import dev.simmer.store.JdbcStore;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Deleting a conversation, erasing a user, and retention. */
class DeletionTest extends ServiceFixture {
  private static final String NEEDLE = "herring";

  @Test
  void aDeletedConversationLosesItsTurnJobsAndPageAndItsIdIsFree() {
    ChatMemory memory = MessageWindowChatMemory.builder().build();
    TestService service = start(context -> context.registerBean(ChatMemory.class, () -> memory));
    Chat chat = service.chat();
    Page page = new Page(chat);
    chat.send(Builds.inBackground("app"), "key").join();
    var running = chat.send(Builds.inForeground("app"));
    page.await(Job.class, job -> job.jobId().equals("build_2"));

    chat.delete();

    assertThatThrownBy(running::join).hasMessageContaining("no longer in the store");
    assertThat(service.bean(Host.class).counts().runningJobs()).isZero();
    assertThat(service.conversations().list("alice")).isEmpty();
    assertThat(chat.jobs()).isEmpty();
    assertThat(memory.get(ALICES_SESSION)).isEmpty();
    eventually().until(() -> page.shown().equals(List.of(new Reset())));
    chat.delete();

    chat.send(Builds.inBackground("next"), "key").join();
    builds.finish("next");
    page.awaitReply("Noted.");
    assertThat(chat.history()).hasSize(6);
    assertThat(chat.ledger().handOffs()).isEqualTo(1);
  }

  @Test
  void nothingOfAnErasedUserIsLeftInSqliteOrOnTheDisk() throws Exception {
    nothingIsLeft("jdbc:sqlite:" + store(), "SELECT name FROM sqlite_schema WHERE type = 'table'");
  }

  @Test
  void nothingOfAnErasedUserIsLeftInPostgresOrOnTheDisk() throws Exception {
    try (Postgres postgres = new Postgres()) {
      nothingIsLeft(
          postgres.url(), "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
      stopAll();
    }
  }

  @Test
  void retentionDeletesWhatIsLeftAloneButNotWhatWaitsForAJob() {
    try (TestService first = start()) {
      first.conversations().get("alice", "old").send("hi").join();
    }
    assertThat(start().conversations().list("alice")).as("by default").hasSize(1);
    start().chat().send(Builds.inBackground("app")).join();
    Conversations conversations = start("simmer.chat.retention=1ms").conversations();
    conversations.get("alice", "newer").send("hi").join();

    eventually().until(() -> conversations.list("alice").size() == 1);

    assertThat(conversations.list("alice").get(0).id()).isEqualTo("main");
    eventually().until(() -> conversations.get("alice", "old").history().isEmpty());
  }

  /** The holder has a command running, a turn under way, a message waiting and a reply owed. */
  private void nothingIsLeft(String url, String listTables) throws Exception {
    String user = NEEDLE + "-fan";
    TestService holder = startMachine(url, "one");
    TestService other = startMachine(url, "two");
    Chat bobs = holder.conversations().get("bob", "main");
    bobs.send("I like cod.").join();
    other.conversations().get(user, "idle " + NEEDLE).send(NEEDLE.repeat(2_000), NEEDLE).join();
    Chat chat = holder.conversations().get(user, "main");
    String command =
        "echo $$ >pid; mkdir locked; echo %1$s >locked/diary; chmod a-w locked; while :; do echo %1$s; sleep 0.1; done"
            .formatted(NEEDLE);
    chat.send("/bash {\"command\": \"%s\", \"run_in_background\": true}".formatted(command)).join();
    Page page = new Page(chat);
    var unused = List.of(chat.send(Builds.inForeground(NEEDLE)), chat.send("More " + NEEDLE));
    page.await(Job.class, job -> job.tool().equals("build"));
    try (Session mcp = other.bean(Host.class).newSession().attribute(Attribute.USER, user).open()) {
      mcp.call(
              "bash",
              Map.of("command", "echo " + NEEDLE + "; sleep 600", "run_in_background", true))
          .await();
      eventually()
          .until(() -> filesWith(NEEDLE).toString().matches(".*(one/.*diary|diary.*one/).*"));
      String pid = Files.readString(directory.resolve("users/user-" + user + "/pid")).strip();
      Optional<ProcessHandle> process = ProcessHandle.of(Long.parseLong(pid));
      assertThat(process).isPresent();
      assertThat(dump(url, listTables)).contains(NEEDLE);

      other.conversations().erase(user);

      assertThat(process.get().isAlive()).isFalse();
      assertThat(filesWith(NEEDLE)).isEmpty();
    }
    assertThat(holder.bean(Host.class).counts().runningJobs()).isZero();
    assertThat(bobs.history())
        .containsExactly(new Message("I like cod."), new Reply("You said I like cod."));
    builds.finish(NEEDLE);
    Stream.of(holder, other).forEach(TestService::close);
    assertThat(dump(url, listTables)).contains("cod").doesNotContain(NEEDLE);
    assertThat(filesWith(NEEDLE)).isEmpty();
  }

  private TestService startMachine(String url, String name) {
    ReplyListener stuck =
        reply -> {
          if (reply.text().contains(NEEDLE)) {
            new CompletableFuture<>().get();
          }
        };
    return start(
        context -> {
          context.registerBean(ReplyListener.class, () -> stuck);
          context.registerBean(
              InboxStore.class,
              () -> JdbcStore.builder(url).logDirectory(directory.resolve(name)).open());
        },
        "simmer.store.url=" + url,
        "simmer.shell.enabled=true",
        "simmer.shell.directory=" + directory.resolve("users"),
        "simmer.sandbox.enabled=false");
  }

  private static String dump(String url, String listTables) {
    JdbcClient sql = JdbcClient.create(new DriverManagerDataSource(url));
    return sql.sql(listTables).query(String.class).list().stream()
        .map(table -> sql.sql("SELECT * FROM " + table).query().listOfRows())
        .toList()
        .toString();
  }

  /** Another process reads, since closing a file of SQLite's would drop this one's locks on it. */
  private List<String> filesWith(String text) throws IOException {
    String script = "grep -rla $0 .; find . -name \"*$0*\"";
    Process search =
        new ProcessBuilder("bash", "-c", script, text).directory(directory.toFile()).start();
    return search.inputReader(UTF_8).lines().toList();
  }
}
