package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.boot.ChatEvent.Chunk;
import dev.simmer.boot.ChatEvent.Failure;
import dev.simmer.boot.ChatEvent.Job;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Reset;
import dev.simmer.boot.ChatEvent.Result;
import dev.simmer.boot.ChatEvent.Turn;
import dev.simmer.boot.ChatEvent.Waiting;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.host.Session;
import dev.simmer.sdk.JobStatus;
import dev.simmer.store.ConversationStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.context.SmartLifecycle;

/** What becomes of an accepted message when it is stopped, fails, or meets several instances. */
class MessagesTest extends ServiceFixture {
  private final CompletableFuture<Boolean> thawed = new CompletableFuture<>();

  @AfterEach
  void thaw() {
    thawed.complete(true);
  }

  @Test
  void messagesSentToTwoInstancesInTurnAreShownAtOnceAndAnsweredInOrder() {
    hangOnRequest(1);
    List<Chat> chats = List.of(start().chat(), start().chat());
    Page page = new Page(chats.get(1));
    List<String> texts = List.of("1", "2", "3", "4", "5", "6");

    List<CompletableFuture<String>> replies = new ArrayList<>();
    texts.forEach(text -> replies.add(chats.get(replies.size() % 2).send(text)));

    assertThat(chats.get(0).history()).isEqualTo(texts.stream().map(Message::new).toList());
    page.await(Waiting.class, waiting -> waiting.texts().equals(texts.subList(1, 6)));
    thaw();
    assertThat(replies)
        .map(CompletableFuture::join)
        .isEqualTo(texts.stream().map("You said "::concat).toList());
    assertThat(model.prompts).map(prompt -> prompt.getUserMessage().getText()).isEqualTo(texts);
    page.awaitReply("You said 6");
    assertThat(page.events)
        .containsSubsequence(chats.get(0).history())
        .containsOnlyOnce(new Message("2"));
  }

  @Test
  void aKeyMakesARetryHarmlessOnAnyInstanceBeforeAndAfterTheReply() {
    hangOnRequest(1);
    Chat one = start("simmer.chat.max-waiting-messages=1").chat();
    Chat other = start("simmer.chat.max-waiting-messages=1").chat();
    var replies = List.of(one.send("hi", "k'1"), other.send("hi", "k'1"));

    thaw();

    assertThat(replies).map(CompletableFuture::join).containsOnly("You said hi");
    assertThat(other.send("hi", "k'1").join()).isEqualTo("You said hi");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> one.send("ho", "k'1"))
        .withMessageContaining("another message");
    assertThatIllegalArgumentException().isThrownBy(() -> one.send("ho", ""));
    assertThat(one.history()).containsExactly(new Message("hi"), new Reply("You said hi"));
    assertThat(model.prompts).hasSize(1);
  }

  @Test
  void aSessionsOwnSecretIsMaskedBeforeItsMessageIsStored() {
    ChatCustomizer secret =
        new ChatCustomizer() {
          @Override
          public void session(Chat chat, Session.Builder session) {
            session.secretEnvironment(Map.of("PIN", "marmalade"));
          }
        };
    TestService service =
        start(context -> context.registerBean(ChatCustomizer.class, () -> secret));

    service.chat().send("Use marmalade", "key").join();

    assertThat(
            service
                .bean(ConversationStore.class)
                .turns(ALICES_SESSION)
                .find("key")
                .orElseThrow()
                .message())
        .isEqualTo("Use [masked]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void cancellingAFutureStopsItsRequestOrKeepsItsTurnFromBeginning(boolean streams) {
    hangOnRequest(1);
    Chat chat = start("simmer.chat.streaming=" + streams).chat();
    var running = chat.send("one");
    var waiting = chat.send("two");
    var last = chat.send("three");
    eventually().until(() -> model.prompts.size() == 1);

    assertThat(waiting.cancel(false)).isTrue();
    assertThat(running.cancel(false)).isTrue();

    assertThat(last.join()).isEqualTo("You said three");
    thaw();
    assertThat(chat.send("four").join()).isEqualTo("You said four");
    assertThat(chat.history())
        .startsWith(
            new Message("one"),
            new Message("two"),
            new Message("three"),
            new Reply("You said three"))
        .hasSize(6);
    assertThat(model.prompts.get(1).getContents())
        .contains("The user stopped")
        .doesNotContain("two");
  }

  @Test
  void anotherInstanceStopsTheTurnAndItsCallButNoJobInTheBackgroundAndRetriesIt() {
    Chat holder = start().chat();
    Chat other = start().chat();
    assertThat(other.cancelTurn()).isFalse();
    holder.send(Builds.inBackground("server")).join();
    Page page = new Page(holder);
    var reply = holder.send(Builds.inForeground("app"));
    page.await(Job.class, job -> job.jobId().equals("build_2"));

    assertThat(other.cancelTurn()).isTrue();

    assertThatThrownBy(reply::join).isInstanceOf(CancellationException.class);
    assertThat(holder.jobs())
        .map(job -> job.status())
        .containsExactly(JobStatus.RUNNING, JobStatus.ABORTED);
    assertThat(new Page(other).await(Failure.class))
        .isEqualTo(new Failure("The reply was stopped.", true));
    assertThat(((Result) other.history().get(6)).text()).contains("build_2 (aborted)");

    assertThat(other.retry()).isTrue();
    assertThat(other.retry()).isFalse();
    eventually().until(() -> other.history().size() == 8);
    assertThat(other.history()).endsWith(new Reply("Got it."));
    assertThat(holder.jobs()).hasSize(2);
  }

  @Test
  void aStoppedWakeDoesNotBeginAgainAndItsNewsIsKept() {
    hangOnRequest(3);
    Chat chat = start().chat();
    Page page = new Page(chat);
    chat.send(Builds.inBackground("app")).join();
    builds.finish("app");
    eventually().until(() -> model.prompts.size() == 3);

    assertThat(chat.cancelTurn()).isTrue();

    page.await(Failure.class);
    assertThat(chat.history()).last().isInstanceOf(Wake.class);
    chat.send("And?").join();
    assertThat(model.prompts).hasSize(4);
    assertThat(model.prompts.get(3).getContents()).containsOnlyOnce("built <app>");
  }

  @Test
  void aFailedTurnIsRetriedFromWhereItFailedAlsoAfterARestart() {
    builds.finish("app");
    model.beforeAnswer =
        prompt -> {
          if (model.prompts.size() <= 3 && model.prompts.size() != 2) {
            throw new IllegalStateException("no");
          }
        };
    try (TestService first = start()) {
      Page page = new Page(first.chat());
      assertThatThrownBy(first.chat().send(Builds.inForeground("app"))::join)
          .hasMessageContaining("no");
      assertThat(first.chat().retry()).isTrue();
      page.await(Failure.class, failure -> failure.text().contains("have been made"));
    }
    Chat chat = start().chat();
    Page page = new Page(chat);
    assertThat(page.await(Failure.class).canRetry()).isTrue();

    assertThat(chat.retry()).isTrue();

    page.await(Turn.class, turn -> !turn.busy());
    assertThat(chat.history())
        .extracting(ChatEvent::getType)
        .containsExactly("message", "call", "result", "reply");
    assertThat(model.prompts.get(3).getUserMessages()).hasSize(1);
    assertThat(chat.retry()).isFalse();
  }

  @Test
  void aTurnThatItsInstanceLeavesIsCarriedOnWithoutRepeatingItsCall() {
    builds.finish("app");
    hangOnRequest(2);
    TestService dying = start();
    var unused = dying.chat().send(Builds.inForeground("app"), "key");
    eventually().until(() -> model.prompts.size() == 2);
    Chat next = start().chat();
    var reply = next.send(Builds.inForeground("app"), "key");

    dying.bean(SmartLifecycle.class).stop();

    assertThat(reply.join()).isEqualTo("Got it.");
    assertThat(next.history())
        .extracting(ChatEvent::getType)
        .containsExactly("message", "call", "result", "reply");
    assertThat(model.prompts.get(2).getContents()).isEqualTo(model.prompts.get(1).getContents());
  }

  @Test
  void aMessageThatIsCarriedOnIsAnsweredBeforeTheNewsThatCameMeanwhile() {
    hangOnRequest(3);
    try (TestService first = start()) {
      first.chat().send(Builds.inBackground("app")).join();
      var unused = first.chat().send("hi");
      eventually().until(() -> model.prompts.size() == 3);
    }

    Chat chat = start().chat();

    new Page(chat).awaitReply("Noted.");
    assertThat(chat.history().subList(4, 6))
        .containsExactly(new Message("hi"), new Reply("You said hi"));
    assertThat(chat.history()).filteredOn(Wake.class::isInstance).hasSize(1);
  }

  @Test
  void aPageOnAnotherInstanceSeesAReplyAsItStreams() {
    model.beforeLastChunk = thawed;
    Chat holder = start().chat();
    Page page = new Page(start().chat());

    var unused = holder.send("it slowly");

    eventually()
        .until(
            () ->
                String.join("", page.all(Chunk.class).stream().map(Chunk::text).toList())
                    .equals("You said it "));
    assertThat(page.events).contains(new Turn(true)).doesNotContain(new Turn(false));
    thaw();
    page.await(Turn.class, turn -> !turn.busy());
    assertThat(page.events).containsOnlyOnce(new Reset(), new Reply("You said it slowly"));
  }

  @Test
  void aListenerGetsEveryReplyInOrderAndAgainUnderItsIdUntilItTakesIt() {
    List<ReplyListener.Reply> refused = new CopyOnWriteArrayList<>();
    List<ReplyListener.Reply> taken = new CopyOnWriteArrayList<>();
    ReplyListener broken =
        reply -> {
          refused.add(reply);
          throw new IllegalStateException("Slack is down, as this test intends");
        };
    try (TestService first =
        start(context -> context.registerBean(ReplyListener.class, () -> broken))) {
      first.chat().send(Builds.inBackground("app"), "key").join();
      eventually().until(() -> refused.size() > 1);
    }

    start(context -> context.registerBean(ReplyListener.class, () -> taken::add));

    eventually().until(() -> taken.size() == 2);
    assertThat(taken).map(ReplyListener.Reply::text).containsExactly("Got it.", "Noted.");
    assertThat(taken)
        .map(ReplyListener.Reply::key)
        .containsExactly(Optional.of("key"), Optional.empty());
    assertThat(refused).map(ReplyListener.Reply::id).containsOnly(taken.get(0).id());
    assertThat(taken.get(1).id()).isNotEqualTo(taken.get(0).id());
    assertThat(taken.get(1).chat().user()).isEqualTo("alice");
  }

  /** A turn would fail if it read the row that is no message. */
  @Test
  void aTurnReadsNothingThatASummaryStandsFor() {
    TestService service = start();
    service.bean(ConversationStore.class).messages(ALICES_SESSION).append(List.of("unreadable"));
    List<org.springframework.ai.chat.messages.Message> past = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      String notes = i == 450 ? "{\"summary\": \"In short.\", \"keptFrom\": 41}" : "{}";
      past.add(new UserMessage("<" + i + ">"));
      past.add(
          AssistantMessage.builder()
              .content("Yes.")
              .properties(Map.of("simmer.notes", notes))
              .build());
    }
    service.bean(ChatMemory.class).add(ALICES_SESSION, past);

    service.chat().send("one").join();
    service.chat().send("two").join();

    Prompt last = model.prompts.get(1);
    assertThat(last.getUserMessages().subList(0, 2))
        .map(UserMessage::getText)
        .containsExactly("In short.", "<430>");
    assertThat(last.getUserMessages()).hasSize(73);
  }

  /** Makes the model's nth request hang, deaf to interrupts as a blocking client is. */
  private void hangOnRequest(int number) {
    model.beforeAnswer =
        prompt -> {
          if (model.prompts.size() == number) {
            thawed.join();
          }
        };
  }
}
