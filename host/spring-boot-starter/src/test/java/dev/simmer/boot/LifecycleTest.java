package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.simmer.boot.ChatEvent.Job;
import dev.simmer.boot.ChatEvent.Message;
import dev.simmer.boot.ChatEvent.Reply;
import dev.simmer.boot.ChatEvent.Reset;
import dev.simmer.boot.ChatEvent.Wake;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.store.ConversationStore;
import dev.simmer.store.JdbcStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.SmartLifecycle;
import reactor.core.scheduler.Schedulers;

/** Conversations across idleness, restarts and instances. */
class LifecycleTest extends ServiceFixture {
  @Test
  void aRestartKeepsTheCallsAndTheLedgerAndTellsOfTheJobThatItStopped() {
    TestService first = start();
    first.chat().send(Builds.inBackground("app")).join();
    List<ChatEvent> before = first.chat().history();
    first.close();

    Chat chat = start().chat();
    Page page = new Page(chat);
    page.awaitReply("Noted.");

    assertThat(chat.history()).startsWith(before.toArray(ChatEvent[]::new));
    assertThat(model.prompts.get(2).getInstructions())
        .extracting(message -> message.getMessageType().getValue())
        .containsSubsequence("user", "assistant", "tool", "assistant", "user");
    assertThat(chat.ledger())
        .extracting(ChatLedger::requests, ChatLedger::handOffs, ChatLedger::wakes)
        .containsExactly(3L, 1L, 1L);
  }

  @Test
  void aConversationIsReleasedOnlyWhenItsJobsAreOverAndOpensAgainAsItsUser() {
    List<String> opened = new CopyOnWriteArrayList<>();
    ChatCustomizer noting =
        new ChatCustomizer() {
          @Override
          public void session(Chat chat, Session.Builder session) {
            opened.add(chat.user() + "/" + chat.id());
          }
        };
    TestService service =
        start(
            context -> context.registerBean(ChatCustomizer.class, () -> noting),
            "simmer.chat.idle-timeout=0");
    Host host = service.bean(Host.class);
    service.chat().send(Builds.inBackground("app")).join();
    service.conversations().get("bob", "quick").send("hi").join();
    eventually().until(() -> host.counts().sessions() == 1);

    builds.finish("app");
    eventually().until(() -> host.counts().sessions() == 0);
    assertThat(service.chat().history()).endsWith(new Reply("Noted."));

    service.chat().send("again").join();
    assertThat(opened).containsExactly("alice/main", "bob/quick", "alice/main");
    assertThat(service.chat().ledger().requests()).isEqualTo(4);
  }

  @Test
  void theHolderAnswersWhatAnotherInstanceAcceptsAndAPageThereKeepsUp() {
    TestService here = start();
    TestService there = start();
    Page page = new Page(there.chat());
    here.chat().send(Builds.inBackground("app")).join();

    assertThat(there.chat().send("hi").join()).isEqualTo("You said hi");
    new Page(there.chat()).await(Job.class, job -> job.otherHost() != null);
    builds.finish("app");

    page.awaitReply("Noted.");
    assertThat(page.events)
        .containsSubsequence(there.chat().history())
        .containsOnlyOnce(new Reset(), new Message("hi"));
    assertThat(there.bean(Host.class).counts().sessions()).isZero();
  }

  @Test
  void shutdownHandsOffTakesNoMoreAndWaitsForTheJobWhoseEndingWakesAnotherInstance() {
    TestService leaving = start("simmer.chat.drain-timeout=2m");
    HealthIndicator health = leaving.bean(HealthIndicator.class);
    Chat chat = leaving.chat();
    Page page = new Page(chat);
    var reply = chat.send(Builds.inForeground("app"));
    page.await(Job.class);
    assertThat(health.health().getStatus()).isEqualTo(Status.UP);

    var closed = CompletableFuture.runAsync(leaving::close);

    assertThat(reply.join()).isEqualTo("Got it.");
    assertThat(health.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
    assertThatThrownBy(() -> chat.send("hi")).isInstanceOf(RejectedExecutionException.class);
    Page next = new Page(start().chat());
    assertThat(closed).isNotDone();
    builds.finish("app");
    closed.join();
    assertThat(page.ended.join()).isTrue();
    assertThat(next.await(Wake.class).text()).contains("built <app>");
    assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
  }

  @Test
  void anEndingWhoseDeliveryWasNeverRecordedIsNotRememberedTwice() {
    JdbcStore store = JdbcStore.builder(store().toString()).application("application").open();
    TestService dying =
        start(
            context -> {
              context.registerBean(InboxStore.class, () -> forgetful(store));
              context.registerBean(ConversationStore.class, store::conversations);
            });
    Page page = new Page(dying.chat());
    dying.chat().send(Builds.inBackground("app")).join();
    builds.finish("app");
    page.awaitReply("Noted.");
    dying.close();

    Chat chat = start().chat();

    eventually()
        .until(() -> chat.history().stream().filter(new Reply("Noted.")::equals).count() > 1);
    assertThat(chat.history()).filteredOn(Wake.class::isInstance).hasSize(1);
  }

  @Test
  void aTurnThatOutlastsTheDrainIsLeftToTheNextInstanceWithTheMessagesBehindIt() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    model.beforeAnswer = prompt -> answer.join();
    TestService service = start();
    var reply = service.chat().send("hi");
    eventually().until(() -> model.prompts.size() == 1);
    var unused = service.chat().send("and this");

    service.bean(SmartLifecycle.class).stop();
    answer.complete(true);

    assertThatThrownBy(reply::join).hasStackTraceContaining("another will answer it");
    assertThat(service.chat().history())
        .containsExactly(new Message("hi"), new Message("and this"));
    Chat next = start().chat();
    new Page(next).awaitReply("You said and this");
    assertThat(next.history())
        .containsExactly(
            new Message("hi"),
            new Reply("You said hi"),
            new Message("and this"),
            new Reply("You said and this"));
  }

  @Test
  void moreConversationsWaitInCallsThanTheSharedSchedulerHasThreads() {
    TestService service = start();
    int count = Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE + 5;
    var replies =
        IntStream.range(0, count)
            .mapToObj(i -> service.conversations().get("u" + i, "c").send(Builds.inForeground("a")))
            .toList();

    eventually().until(() -> service.bean(Host.class).counts().runningJobs() == count);

    builds.finish("a");
    assertThat(replies).extracting(CompletableFuture::join).containsOnly("Got it.");
  }

  /** Returns a store that loses every acknowledgement, as a host does that dies just before it. */
  private static InboxStore forgetful(InboxStore store) {
    return Reflection.newProxy(
        InboxStore.class,
        (proxy, method, arguments) -> {
          Object answer = method.invoke(store, arguments);
          return answer instanceof InboxStore.Hold hold ? forgetful(hold) : answer;
        });
  }

  private static InboxStore.Hold forgetful(InboxStore.Hold hold) {
    return Reflection.newProxy(
        InboxStore.Hold.class,
        (proxy, method, arguments) ->
            method.getName().equals("acknowledge") ? null : method.invoke(hold, arguments));
  }
}
