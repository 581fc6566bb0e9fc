package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.boot.ChatEvent.Approval;
import dev.simmer.boot.ChatEvent.Chunk;
import dev.simmer.boot.ChatEvent.Decision;
import dev.simmer.boot.ChatEvent.Failure;
import dev.simmer.boot.ChatEvent.Job;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Reset;
import dev.simmer.boot.ChatEvent.Result;
import dev.simmer.boot.ChatEvent.Turn;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** One conversation, as its user and its page meet it. */
class ChatTest extends ServiceFixture {
  @Test
  void aReplyIsStreamedAndThenGivenWhole() {
    Chat chat = start().chat();
    Page page = new Page(chat);

    assertThat(chat.send("{hi}").join()).isEqualTo("You said {hi}");

    page.await(Turn.class, turn -> !turn.busy());
    assertThat(page.events)
        .filteredOn(event -> !(event instanceof ChatEvent.Waiting))
        .containsExactly(
            new Reset(),
            new Turn(true),
            new Message("{hi}"),
            new Chunk("You "),
            new Chunk("said "),
            new Chunk("{hi}"),
            new Reply("You said {hi}"),
            new Turn(false));
  }

  @Test
  void aModelThatCannotStreamIsCalled() {
    Chat chat = start("simmer.chat.streaming=false").chat();
    Page page = new Page(chat);

    assertThat(chat.send("hi").join()).isEqualTo("You said hi");

    page.awaitReply("You said hi");
    assertThat(page.all(Chunk.class)).isEmpty();
  }

  @Test
  void aJobIsWatchedSentToTheBackgroundAndWakesTheAgent() {
    Chat chat = start().chat();
    Page page = new Page(chat);
    CompletableFuture<String> reply = chat.send(Builds.inForeground("app"));
    Job job = page.await(Job.class, shown -> shown.fraction() != null);
    assertThat(job.fraction()).isEqualTo(0.25);
    CompletableFuture<String> output = chat.output(job.jobId()).reduce(String::concat).toFuture();

    chat.background(job.jobId());
    assertThat(reply.join()).isEqualTo("Got it.");
    builds.finish("app");

    page.awaitReply("Noted.");
    page.await(Job.class, shown -> shown.status().equals("exited") && shown.background());
    assertThat(output.join()).contains("compiling\nlinking");
    assertThat(page.await(Wake.class).jobIds()).containsExactly(job.jobId());
    assertThat(chat.history())
        .extracting(ChatEvent::getType)
        .containsExactly("message", "call", "result", "reply", "wake", "reply");
    assertThat(page.events).containsSubsequence(chat.history()).containsOnlyOnce(new Reset());
  }

  @Test
  void theModelIsToldWhoStoppedAJob() {
    Chat chat = start().chat();
    Page page = new Page(chat);
    chat.send(Builds.inBackground("app")).join();

    assertThat(chat.stop(page.await(Job.class).jobId())).isTrue();

    assertThat(page.await(Wake.class).text()).contains("by alice");
    assertThat(chat.stop("no_such_job")).isFalse();
  }

  @Test
  void onlyTheOwnerAnswersAnApproval() {
    TestService service = start(context -> context.registerBean(ToolPlugin.class, () -> asking()));
    Chat chat = service.chat();
    builds.finish("app");
    Page page = new Page(chat);
    var approved = chat.send(Builds.inForeground("app"));
    Approval asked = page.await(Approval.class);
    assertThat(asked.text()).contains("Sure?", "app");
    assertThat(new Page(chat).await(Approval.class)).isEqualTo(asked);

    assertThat(service.conversations().get("bob", "main").approve(asked.jobId())).isFalse();
    assertThat(chat.approve(asked.jobId())).isTrue();
    approved.join();
    assertThat(page.await(Decision.class)).isEqualTo(new Decision(asked.jobId(), true));
    assertThat(page.await(Result.class).text()).contains("built <app>");

    var refused = chat.send(Builds.inForeground("app"));
    chat.refuse(page.await(Approval.class, next -> !next.equals(asked)).jobId(), "Not today.");
    refused.join();
    page.await(Result.class, result -> result.text().contains("refused by alice: Not today."));
  }

  @Test
  void aJobIsApprovedFollowedHandedOffAndStoppedOnAnotherInstance() {
    Chat holder = start(context -> context.registerBean(ToolPlugin.class, () -> asking())).chat();
    Chat other = start().chat();
    Page page = new Page(other);
    var reply = holder.send(Builds.inForeground("app"));
    String jobId = page.await(Approval.class).jobId();

    assertThat(other.approve(jobId)).isTrue();
    assertThat(page.await(Decision.class)).isEqualTo(new Decision(jobId, true));
    assertThat(other.output(jobId).blockFirst()).contains("compiling");
    assertThat(other.background(jobId)).isTrue();
    assertThat(reply.join()).isEqualTo("Got it.");
    assertThat(other.stop(jobId)).isTrue();

    assertThat(page.await(ChatEvent.Wake.class).text()).contains("was killed by alice");
    assertThat(page.all(Decision.class)).hasSize(1);
  }

  @Test
  void usersWhoChooseTheSameIdShareNothing() {
    Conversations conversations = start().conversations();
    conversations.get("alice", "main").send(Builds.inBackground("app")).join();
    conversations.get("alice", "it's 'é' 🙂").send("  Second\n\0one ").join();

    Chat bobs = conversations.get("bob", "main");
    assertThat(bobs.history()).isEmpty();
    assertThat(bobs.jobs()).isEmpty();
    assertThat(conversations.list("bob")).isEmpty();
    assertThat(conversations.list("alice"))
        .extracting(Conversations.Summary::id)
        .containsExactly("it's 'é' 🙂", "main");
    assertThat(conversations.list("alice").get(0).title()).isEqualTo("Second \0one");
  }

  @Test
  void messagesWaitInOrderAndPastTheLimitsAreRefused() {
    TestService service =
        start("simmer.chat.max-waiting-messages=3", "simmer.chat.max-message-chars=60");
    Chat chat = service.chat();
    var unused = List.of(chat.send(Builds.inForeground("app")), chat.send("one"));
    var last = chat.send("two");

    assertThatThrownBy(() -> chat.send("three"))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("3 unanswered");
    assertThatIllegalArgumentException().isThrownBy(() -> chat.send(" \n"));
    assertThatIllegalArgumentException().isThrownBy(() -> chat.send("x".repeat(61)));
    assertThatIllegalArgumentException().isThrownBy(() -> service.conversations().get("a\nb", "c"));

    builds.finish("app");
    last.join();
    assertThat(chat.history())
        .endsWith(
            new Message("one"),
            new Reply("You said one"),
            new Message("two"),
            new Reply("You said two"));
  }

  @Test
  void aFailedTurnIsShownWithoutItsCauseAndTheNextOneWorks() {
    Chat chat = start().chat();
    Page page = new Page(chat);
    model.beforeAnswer =
        prompt -> {
          throw new IllegalStateException("account 42 is overdrawn");
        };

    assertThatThrownBy(chat.send("one")::join).hasStackTraceContaining("overdrawn");
    assertThat(page.await(Failure.class).text()).doesNotContain("overdrawn");

    model.beforeAnswer = prompt -> {};
    assertThat(chat.send("two").join()).isEqualTo("You said two");
  }

  @Test
  void aSubscriberThatBlocksHoldsUpNobody() {
    Chat chat = start().chat();
    CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
    List<ChatEvent> late = new CopyOnWriteArrayList<>();
    chat.events().filter(event -> unblocked.join()).subscribe(late::add);

    chat.send("hi").join();

    unblocked.complete(true);
    eventually().until(() -> late.contains(new Reply("You said hi")));
  }

  private static ToolPlugin asking() {
    return registry ->
        registry.addHook(
            new ToolHook() {
              @Override
              public Optional<String> question(ToolCall call) {
                return Optional.of("Sure?");
              }
            });
  }
}
