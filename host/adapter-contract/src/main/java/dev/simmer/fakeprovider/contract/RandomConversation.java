package dev.simmer.fakeprovider.contract;

import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.thinking;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static dev.simmer.fakeprovider.contract.Workshop.endingOf;
import static dev.simmer.fakeprovider.contract.Workshop.halfACall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.dialogue.Notice;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.fakeprovider.contract.Workshop.Shot;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;

/**
 * Plays a conversation in which anything may go wrong. After any of it the next message must be
 * answered, no half call may have run, and each job's ending must be in the history once.
 */
final class RandomConversation {
  private static final int WINDOW = 12_000;
  private static final int LONGEST_JOB_SECONDS = 900;

  private final Agent agent;
  private final FakeProvider provider;
  private final SettlingClock clock;
  private final boolean streams;
  private final long seed;
  private final Random random;

  /** The deployments whose ending was in a request that the provider accepted. */
  private final Set<String> heardOf = new HashSet<>();

  private int turn;
  private int names;
  private int requests;
  private int rejections;
  private int failedTurns;
  private int restarts;

  RandomConversation(
      Agent agent, FakeProvider provider, SettlingClock clock, boolean streams, long seed) {
    this.agent = agent;
    this.provider = provider;
    this.clock = clock;
    this.streams = streams;
    this.seed = seed;
    random = new Random(seed);
  }

  void play(int turns) throws InterruptedException {
    provider.contextWindow(WINDOW);
    restart();
    try {
      while (turn < turns) {
        step();
        if (random.nextInt(3) == 0) {
          assertAnswers();
        }
      }
      assertAnswers();
      letJobsEnd();
      assertEachThingHappenedOnce();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("in turn %d; replay with -Dsimmer.seed=%d".formatted(turn, seed), e);
    }
    System.out.printf(
        "Seed %d: %d turns (%d failed), %d requests (%d more rejected), %d jobs, %d compactions,"
            + " %d restarts%n",
        seed,
        turn,
        failedTurns,
        requests,
        rejections,
        agent.workshop.deployed.size(),
        Collections.frequency(agent.setup.notices, Notice.Kind.COMPACTED),
        restarts);
  }

  private void step() throws InterruptedException {
    newScript(text("Fine."));
    switch (random.nextInt(40)) {
      case 0 -> restart();
      case 1 -> agent.reassemble();
      case 2 -> send("Long. ".repeat(WINDOW));
      case 3 -> {
        provider.afterScript(halfACall().cutOff());
        send("Write a book.");
      }
      case 4 -> {
        int seconds = random.nextInt(300);
        provider.overloadFor(Duration.ofSeconds(seconds));
        send("Are you up?");
        clock.advance(Duration.ofSeconds(seconds));
      }
      case 5 -> fallSilent();
      case 6, 7, 8, 9 -> {
        scriptATurn();
        clock.advance(Duration.ofSeconds(random.nextInt(600)));
      }
      default -> {
        scriptATurn();
        send("Task ${{ " + turn + " }}.");
      }
    }
  }

  private void scriptATurn() {
    for (int i = random.nextInt(3); i > 0; i--) {
      provider.script(random.nextInt(3) == 0 ? badReply() : withThought(call()));
    }
    provider.script(random.nextInt(3) == 0 ? badReply() : withThought(text("Done.")));
  }

  private Reply call() {
    Shot shot = oneOf(List.of(Shot.values()));
    return switch (random.nextInt(6)) {
      case 0 -> Workshop.readFour(random.nextInt(8) == 0 ? 2 * WINDOW : WINDOW / 4);
      case 1 -> Workshop.shoot(shot);
      case 2, 3 -> Workshop.deploy("d" + names++, random.nextInt(LONGEST_JOB_SECONDS), shot);
      case 4 -> text("Writing.").and(Workshop.write("w" + names++));
      default -> Workshop.write("w" + names++).and(thinking("And.")).and(Workshop.shoot(shot));
    };
  }

  private Reply badReply() {
    Reply half = Workshop.write(Workshop.HALF);
    List<Reply> all =
        List.of(
            Reply.empty(),
            text(" "),
            thinking("Only this."),
            thinking("Too much").cutOff(),
            Reply.refusal(),
            text("Well,").and(half).stoppedBy("refusal"),
            text("Cut").cutOff(),
            text("Paused.").stoppedBy("pause_turn"),
            text("Full").stoppedBy("model_context_window_exceeded"),
            withThought(halfACall().cutOff()),
            half.cutOff(),
            half.brokenOff(),
            text("Broken").brokenOff(),
            text("Interrupted").and(half).overloadedMidway(),
            toolCall("write", "name=half"),
            toolCall("write", "[]"),
            withThought(toolCall("no such.tool", "{}")),
            Reply.overloaded(),
            Reply.rateLimited(Duration.ofSeconds(5)),
            Reply.outOfBudget(),
            Reply.error(500, "Internal server error"),
            Reply.error(400, "Something is wrong."));
    return oneOf(all);
  }

  private <T> T oneOf(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  private Reply withThought(Reply reply) {
    return switch (random.nextInt(5)) {
      case 0, 1 -> thinking("Let me see.").and(reply);
      case 2 -> Reply.redactedThinking().and(thinking("")).and(reply);
      default -> reply;
    };
  }

  private void fallSilent() throws InterruptedException {
    // A wake that took this reply would wait on the provider while time stands still.
    letJobsEnd();
    Reply half = halfACall();
    provider.script(streams && random.nextBoolean() ? half.stalled() : half.endedEarly());
    turn++;
    agent.sendThroughSilence("Hello?").ifPresent(failure -> failedTurns++);
  }

  /** Starts a new host, as a deploy does. Its jobs end first, since it has no store. */
  private void restart() throws InterruptedException {
    letJobsEnd();
    agent.workshop.extra.clear();
    if (random.nextBoolean()) {
      agent.workshop.extra.putAll(Workshop.ODD_SCHEMAS);
    }
    agent.setup.system = "You run workshop " + random.nextInt(2) + ".";
    agent.setup.keepsWarm = random.nextBoolean();
    agent.setup.window = random.nextBoolean() ? OptionalInt.of(WINDOW) : OptionalInt.empty();
    agent.start();
    restarts++;
  }

  private void send(String message) throws InterruptedException {
    turn++;
    agent.send(message).ifPresent(failure -> failedTurns++);
  }

  private void assertAnswers() throws InterruptedException {
    String answer = "Answer " + turn++ + ".";
    newScript(text(answer));
    assertThat(agent.ask("Still there?")).isEqualTo(answer);
    assertThat(agent.workshop.written).doesNotContain(Workshop.HALF);
  }

  private void letJobsEnd() throws InterruptedException {
    newScript(text("Noted."));
    clock.advance(Duration.ofSeconds(2 * LONGEST_JOB_SECONDS));
    newScript(text("Fine."));
  }

  private void assertEachThingHappenedOnce() {
    assertThat(agent.workshop.written).isNotEmpty().doesNotHaveDuplicates();
    assertThat(agent.workshop.deployed).isNotEmpty().doesNotHaveDuplicates();
    assertThat(heardOf).as("endings that were sent").containsAll(agent.workshop.deployed);
    String history = String.join("\n", agent.stored());
    for (String name : agent.workshop.deployed) {
      int first = history.indexOf(endingOf(name));
      assertThat(first)
          .as(endingOf(name))
          .isPositive()
          .isEqualTo(history.lastIndexOf(endingOf(name)));
    }
    assertThat(agent.setup.notices).contains(Notice.Kind.COMPACTED);
  }

  /** Takes stock of the requests so far, so that the provider can forget them. */
  private void newScript(Reply afterScript) {
    for (String name : agent.workshop.deployed) {
      if (!heardOf.contains(name)
          && provider.exchanges().stream()
              .flatMap(sent -> sent.messages().stream())
              .anyMatch(block -> block.contains(endingOf(name)))) {
        heardOf.add(name);
      }
    }
    requests += provider.exchanges().size();
    rejections += provider.rejections().size();
    provider.reset();
    provider.afterScript(afterScript);
  }
}
