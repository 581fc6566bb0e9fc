package dev.simmer.host;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.simmer.ttl.CacheRetention;
import dev.simmer.ttl.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  private static final String VARIABLE = "PI_PROMPT_CACHE_SAFE_WAIT_SECONDS";
  private static final Model UNSTATED = Model.of("anthropic", "claude-sonnet-4-5");

  @RegisterExtension final Rig rig = new Rig();

  private double waitOf(String tool, Object... more) {
    Object[] arguments = ObjectArrays.concat(new Object[] {"seconds", 5000}, more, Object.class);
    return rig.secondsUntilResult(rig.call(tool, arguments));
  }

  private OptionalInt budget() {
    return rig.session().extensionContext().getPromptCacheSafeWaitSeconds();
  }

  @Test
  void callsOfOneTurnShareOneDeadline() {
    rig.session().requestStarted().finished(Usage.of(10, 10));
    List<Double> waits = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      waits.add(rig.secondsUntilResult(rig.call("work", "seconds", 200)));
    }

    assertThat(waits).containsExactly(200.0, 70.0, 5.0);
    assertThat(budget()).hasValue(270);
  }

  @Test
  void onceTheCacheHasExpiredACallGetsTheWholeBudget() {
    rig.session().requestStarted().finished(Usage.of(10, 10));
    rig.advance(300);

    assertThat(waitOf("work")).isEqualTo(270);
  }

  @Test
  void floorIsNoLongerThanTheBudget() {
    rig.set("promptCache.ttlSeconds", 33).session().requestStarted().finished(Usage.of(1, 1));
    rig.advance(10);

    assertThat(waitOf("work")).isEqualTo(3);
  }

  @Test
  void failedRequestDoesNotRestartTheCachesClock() {
    rig.session().requestStarted().finished(Usage.of(1, 1));
    rig.advance(100);
    rig.session().requestStarted().failed();

    assertThat(waitOf("work")).isEqualTo(170);
  }

  @Test
  void selectingAModelChangesGetterPromptAndEnvironmentOfThatSessionAlone() {
    rig.configuration.environment(Map.of(VARIABLE, "9", "HOME", "/home"));
    rig.plugin(r -> r.addPromptSection(c -> "wait " + c.getPromptCacheSafeWaitSeconds().orElse(0)));
    Session other = rig.host().newSession().model(Rig.FIVE_MINUTES).open();
    Session session = rig.session();

    session.selectModel(Rig.ONE_HOUR);
    assertThat(budget()).hasValue(3570);
    assertThat(session.systemPrompt()).isEqualTo("wait 3570");
    assertThat(session.extensionContext().childEnvironment()).containsEntry(VARIABLE, "3570");

    session.selectModel(Rig.UNCACHED);
    assertThat(budget()).isEmpty();
    assertThat(session.extensionContext().childEnvironment()).containsOnlyKeys("HOME");

    assertThat(other.systemPrompt()).isEqualTo("wait 270");
    assertThat(other.extensionContext().childEnvironment()).containsEntry(VARIABLE, "270");
  }

  @ParameterizedTest
  @CsvSource({"promptCache.ttlSeconds, 30", "promptCache.cacheAwareTimeouts, false"})
  void withNoBudgetACallBlocks(String key, String value) {
    rig.set(key, value);

    assertThat(budget()).isEmpty();
    assertThat(rig.session().extensionContext().canHandOff("work")).isFalse();
    assertThat(waitOf("work")).isEqualTo(5000);
    assertThat(waitOf("work", "wait", 400)).isEqualTo(400);
  }

  @Test
  void reportedTierBeatsTheResolverForThatModelOnly() {
    Session session = rig.open(rig.host().newSession().model(Rig.ONE_HOUR));
    assertThat(session.cacheLifetime().source()).contains("resolver");

    session.requestStarted().finished(Usage.of(1, 1).withCache(0, 9).withWrittenTtlSeconds(300));
    assertThat(budget()).hasValue(270);
    assertThat(session.cacheLifetime().source()).contains("reported");

    session.selectModel(
        Model.of("anthropic", "claude-opus-5").toBuilder().retention(CacheRetention.LONG).build());
    assertThat(budget()).hasValue(3570);
  }

  @Test
  void unstatedRetentionIsShortUntilTheProviderReportsAnHour() {
    Session session = rig.open(rig.host().newSession().model(UNSTATED));
    assertThat(waitOf("work")).isEqualTo(270);

    session.requestStarted().finished(Usage.of(1, 1).withCache(0, 9).withWrittenTtlSeconds(3600));
    assertThat(budget()).hasValue(3570);
  }

  @Test
  void variableStatesALongRetention() {
    Session.Builder session = rig.host().newSession().model(UNSTATED);
    rig.open(session.providerEnvironment(Map.of("PI_CACHE_RETENTION", "long")));

    assertThat(budget()).hasValue(3570);
  }

  @Test
  void settingBeatsAReportedTier() {
    rig.set("promptCache.ttlSeconds", 100);
    rig.session().requestStarted().finished(Usage.of(1, 1).withWrittenTtlSeconds(3600));

    assertThat(budget()).hasValue(70);
    assertThat(rig.session().cacheLifetime().source()).contains("setting");
  }

  @Test
  void clientsModelFillsInOnlyWhatTheEmbedderLeftUnsaid() {
    Session session = rig.open(rig.host().newSession());
    session.control().assumeModel(Rig.FIVE_MINUTES);
    assertThat(budget()).hasValue(270);

    session.selectModel(Model.of("anthropic", "claude-opus-5"));
    assertThat(budget()).hasValue(270);

    session.selectModel(Rig.ONE_HOUR);
    session.control().assumeModel(Rig.FIVE_MINUTES);
    assertThat(budget()).hasValue(3570);
  }

  @Test
  void budgetIsInheritedOnlyOnRequestAndWithNoModel() {
    rig.configuration.environment(Map.of(VARIABLE, "9"));
    assertThat(rig.host().newSession().open().cacheLifetime().safeWaitSeconds()).isEmpty();

    Session session = rig.open(rig.host().newSession().inheritBudget());
    assertThat(waitOf("work")).isEqualTo(9);
    session.selectModel(Rig.UNCACHED);
    assertThat(budget()).isEmpty();
  }

  @Test
  void ownWaitNeverPassesTheDeadline() {
    assertThat(waitOf("work", "wait", 20)).isEqualTo(20);
    assertThat(waitOf("work", "wait", 999)).isEqualTo(270);
    assertThat(waitOf("block", "wait", 999)).isEqualTo(270);
  }

  @Test
  void blockingToolIsHandedOffOnlyAtACallLimit() {
    assertThat(rig.session().extensionContext().canHandOff("block")).isFalse();
    assertThat(waitOf("block")).isEqualTo(5000);

    Session limited = rig.open(rig.host().newSession().callLimit(ofSeconds(50)));
    assertThat(limited.extensionContext().longestWait("block")).contains(ofSeconds(50));
    assertThat(waitOf("block")).isEqualTo(50);
  }

  @Test
  void fixedPolicyNeedsNoBudgetButKeepsWithinOne() {
    rig.set("wait.policy", "fixed").set("wait.seconds", 400);
    assertThat(waitOf("work")).isEqualTo(270);

    rig.session().selectModel(Rig.UNCACHED);
    assertThat(rig.session().extensionContext().canHandOff("work")).isTrue();
    assertThat(waitOf("work")).isEqualTo(400);
  }

  @Test
  void policyAndResolverCanBeSwappedInCode() {
    rig.builder
        .lifetimeResolver(request -> OptionalInt.of(request.builtIn().orElseThrow() + 130))
        .waitPolicy(request -> request.untilDeadline().map(left -> left.dividedBy(2)));

    assertThat(waitOf("work")).isEqualTo(200);
  }

  @Test
  void settingsNameAPluginsPolicyAndResolverOverThoseInCode() {
    rig.builder.waitPolicy(request -> Optional.empty());
    rig.set("wait.policy", "hasty").set("promptCache.resolver", "acme");
    rig.plugin(
        registry -> {
          registry.addWaitPolicy("hasty", request -> Optional.of(ofSeconds(7)));
          registry.addLifetimeResolver("acme", request -> OptionalInt.of(930));
        });

    assertThat(budget()).hasValue(900);
    assertThat(waitOf("work")).isEqualTo(7);
  }

  @Test
  void reloadChangesTheBudgetAtOnceAndTheToolsBetweenTurns(@TempDir Path directory)
      throws IOException {
    Path settings = Files.writeString(directory.resolve("settings.json"), "{}");
    rig.configuration.file(settings);
    Turn turn = rig.session().beginTurn();
    Files.writeString(
        settings, "{\"promptCache\": {\"ttlSeconds\": 90}, \"tools\": {\"disabled\": [\"jobs\"]}}");
    rig.host().reload();

    assertThat(budget()).hasValue(60);
    assertThat(rig.session().tools())
        .extracting(ToolDefinition::name)
        .containsExactly("block", "jobs", "work");
    turn.close();
    assertThat(rig.session().tools())
        .extracting(ToolDefinition::name)
        .containsExactly("block", "work");
  }
}
