package dev.simmer.fakeprovider.contract;

import static dev.simmer.fakeprovider.Reply.error;
import static dev.simmer.fakeprovider.Reply.text;
import static dev.simmer.fakeprovider.Reply.toolCall;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.fakeprovider.Exchange;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import dev.simmer.fakeprovider.SettlingClock;
import dev.simmer.host.Host;
import dev.simmer.host.Ledger;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What an agent loop that is written straight on a provider's SDK must do. */
@Timeout(180)
public abstract class LoopContract {
  record Build(int seconds) {}

  /** An agent's loop. */
  public interface Loop {
    /** Sends a user's message, and runs the model's calls until it makes no more. */
    void takeTurn(String message) throws Exception;
  }

  /** Joins an agent to the session, with a client that does not retry. */
  protected abstract Loop join(String url, Session session, PrintStream out);

  /** Returns the budget of the agent's model. */
  protected abstract int budgetSeconds();

  /** Returns the class of the complete program. */
  protected abstract Class<?> program();

  /** Returns the variables that point the program at the fake provider. */
  protected abstract Map<String, String> environment(String url);

  @Test
  final void aLongJobIsHandedOffKeptWarmAndHeardOfOnceDespiteAnOutage() throws Exception {
    SettlingClock clock = new SettlingClock();
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    long budget = budgetSeconds();
    try (FakeProvider provider = FakeProvider.start(clock::now);
        Host host = hostOn(clock);
        Session session = host.newSession().open()) {
      provider.script(
          toolCall("build", "{\"seconds\": %s}".formatted(4 * budget + 100)),
          text("Waiting."),
          error(500, "down"),
          text("Built."));
      PrintStream out = new PrintStream(shown, true, UTF_8);
      FutureTask<Boolean> turn =
          new FutureTask<>(
              () -> {
                join(provider.url(), session, out).takeTurn("Build it.");
                return true;
              });
      clock.execute(turn);
      clock.advance(Duration.ofSeconds(10 * budget));
      turn.get();

      List<Exchange> all = provider.exchanges();
      assertThat(shown.toString(UTF_8).strip().lines()).containsExactly("Waiting.", "Built.");
      assertThat(all.stream().filter(Exchange::isRefresh).map(sent -> sent.time().toSeconds()))
          .containsExactly(2 * budget, 3 * budget, 4 * budget);
      assertThat(all).hasSize(7).noneMatch(Exchange::isMiss);
      assertThat(all.get(6).messages()).hasSize(5).last().asString().contains("BUILD-OK");
      Ledger ledger = session.ledger();
      assertThat(ledger.usage().inputTokens()).isZero();
      assertThat(ledger.usage().cacheReadTokens() + ledger.usage().cacheWriteTokens())
          .isEqualTo(all.stream().mapToLong(Exchange::inputTokens).sum());
      assertThat(ledger.refreshCost()).isPositive().isLessThan(ledger.refreshSavings());
    }
  }

  @Test
  final void aReplyThatIsEmptyOrCutOffRunsNothingAndTheConversationGoesOn() throws Exception {
    Workshop workshop = new Workshop();
    try (FakeProvider provider = FakeProvider.start();
        Host host = Host.builder().plugin(workshop).build();
        Session session = host.newSession().open()) {
      Loop loop = join(provider.url(), session, new PrintStream(OutputStream.nullOutputStream()));
      for (Reply bad :
          List.of(
              Reply.empty(),
              text("\n\n"),
              Reply.refusal(),
              Reply.thinking("Hm."),
              Reply.thinking("Hm.").cutOff(),
              Workshop.write(Workshop.HALF).cutOff(),
              Workshop.halfACall().cutOff())) {
        provider.script(bad);
        loop.takeTurn("Write it.");
      }
      provider.script(Reply.thinking("Now.").and(Workshop.write("whole")), text("Written."));
      loop.takeTurn("Try again.");

      assertThat(workshop.written).containsExactly("whole");
      assertThat(provider.rejections()).isEmpty();
    }
  }

  @Test
  final void theProgramStaysAliveUntilItHasHeardOfItsJob(@TempDir Path directory) throws Exception {
    try (FakeProvider provider = FakeProvider.start(() -> Duration.ZERO)) {
      String classPath = System.getProperty("java.class.path");
      new AgentProgram(classPath, program().getName(), environment(provider.url()))
          .assertStaysAliveUntilItHasHeardOfItsJob(provider, directory);
    }
  }

  private static Host hostOn(SettlingClock clock) {
    return Host.builder()
        .clock(clock)
        .configuration(Configuration.builder().environment(Map.of()).build())
        .plugin(LoopContract::register)
        .build();
  }

  private static void register(Registry registry) {
    registry.addPromptSection(context -> AgentSetup.SYSTEM);
    registry.addTool(
        ToolSpec.of("build", "Builds the project.", Build.class),
        (build, job) -> {
          job.sleep(Duration.ofSeconds(build.seconds()));
          return ToolResult.of("BUILD-OK");
        });
  }
}
