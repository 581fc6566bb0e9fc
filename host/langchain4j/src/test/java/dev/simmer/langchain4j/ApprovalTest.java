package dev.simmer.langchain4j;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.service.AiServices;
import dev.simmer.bashtimeout.BashTimeoutPlugin;
import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.fakeprovider.contract.AgentSetup;
import dev.simmer.guard.GuardPlugin;
import dev.simmer.host.Approval;
import dev.simmer.host.Conversation;
import dev.simmer.host.Host;
import dev.simmer.host.Ledger;
import dev.simmer.host.Session;
import dev.simmer.host.ToolDefinition;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.ToolResult;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.ttl.CacheRetention;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real shell behind {@code guard.ask}, with a real client and a person who takes their time. */
@Timeout(180)
class ApprovalTest {
  interface Assistant {
    String chat(String message);
  }

  private static final String PUBLISH =
      """
      {"command": "echo published | tee -a marker", "timeout": 600}""";

  private final SettlingClock clock = new SettlingClock();
  private final BlockingQueue<String> replies = new LinkedBlockingQueue<>();
  private final List<Approval> asked = new CopyOnWriteArrayList<>();
  @TempDir Path directory;
  private FakeProvider provider;
  private Host host;
  private Session session;
  private Conversation conversation;

  @BeforeEach
  void haveTheModelWaitForApproval() throws Exception {
    provider = FakeProvider.start(clock::now);
    Configuration settings =
        Configuration.builder()
            .environment(Map.of("PATH", System.getenv("PATH")))
            .set("guard.ask", "tee *")
            .build();
    host =
        Host.builder()
            .clock(clock)
            .configuration(settings)
            .plugin(new TerminalPlugin())
            .plugin(new BashTimeoutPlugin())
            .plugin(new GuardPlugin())
            .build();
    session = host.newSession().directory(directory).onApproval(asked::add).open();
    var model = Clients.ANTHROPIC.blocking(provider.url(), CacheRetention.SHORT);
    var memory = MessageWindowChatMemory.withMaxMessages(100);
    Assistant assistant =
        AiServices.builder(Assistant.class)
            .chatModel(SimmerChatModel.of(session, model).keepingWarm())
            .systemMessage(AgentSetup.SYSTEM)
            .toolProvider(SimmerTools.provider(session))
            .chatMemory(memory)
            .build();
    conversation =
        Conversation.start(
            session, SimmerMemory.of(memory), message -> replies.add(assistant.chat(message)));

    provider.script(toolCall("bash", PUBLISH), text("Waiting."));
    clock.execute(() -> conversation.send("Publish it."));
    clock.advance(Duration.ofSeconds(270));
    assertThat(replies.take()).isEqualTo("Waiting.");
  }

  @AfterEach
  void close() {
    host.close();
    provider.close();
  }

  @Test
  void twentyMinutesAreOneCallOneNoticeAndOneWakeWithNoMiss() throws Exception {
    clock.advance(Duration.ofSeconds(1200 - 270));
    assertThat(directory.resolve("marker")).doesNotExist();

    approveAndAwaitTheWake();

    List<Exchange> all = provider.exchanges();
    assertThat(all).noneMatch(Exchange::isMiss);
    assertThat(
            all.stream()
                .map(sent -> sent.time().toSeconds() + (sent.isRefresh() ? " refresh" : "")))
        .containsExactly("0", "270", "540 refresh", "810 refresh", "1080 refresh", "1200");
    assertThat(all.get(1).messages()).last().asString().contains("bash_1", "approval");
    assertThat(all.get(5).messages())
        .hasSize(6)
        .element(4)
        .asString()
        .contains("exited with code 0");
    assertThat(session.ledger())
        .extracting(Ledger::handOffs, Ledger::wakes, Ledger::cacheMisses)
        .containsExactly(1L, 1L, 0L);
    assertThat(asked).hasSize(1);
    assertThat(session.jobs().get(0).callId()).contains("toolu_1");
  }

  @Test
  void noToolAndNoKeyOfTheModelsApproves() throws Exception {
    List<List<String>> attempts = ModelsAttempts.onJob("bash_1");
    assertThat(attempts.stream().map(attempt -> attempt.get(0)).distinct())
        .as("every tool is tried")
        .containsExactlyInAnyOrderElementsOf(
            session.tools().stream().map(ToolDefinition::name).toList());

    for (List<String> attempt : attempts) {
      ToolResult result = session.call(attempt.get(0), attempt.get(1)).await();
      if (attempt.get(0).equals("bash_input")) {
        assertThat(result.text()).contains("only a person can give");
      }
      assertThat(session.approvals()).as("after %s", attempt).isEqualTo(asked).hasSize(1);
      assertThat(directory.resolve("marker")).doesNotExist();
    }
    approveAndAwaitTheWake();
  }

  /** The shell runs in real time, so the clock is only asked to fire what has become due. */
  private void approveAndAwaitTheWake() throws Exception {
    provider.script(text("Published."));
    assertThat(asked.get(0).approve("alice")).isTrue();
    assertThat(replies.take()).isEqualTo("Published.");
    session.awaitNothingOwed();
    assertThat(directory.resolve("marker")).hasContent("published");
  }
}
