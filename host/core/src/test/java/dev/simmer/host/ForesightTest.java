package dev.simmer.host;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the notice says of how long a job should take. */
class ForesightTest {
  record Run(String command, int seconds, @Nullable String cwd, @Nullable Integer expect) {}

  @RegisterExtension final Rig rig = new Rig();

  @BeforeEach
  void addTool() {
    ToolSpec<Run> spec =
        ToolSpec.builder("run", "Runs.", Run.class)
            .command("command")
            .timing(
                run ->
                    run.expect() == null
                        ? Timing.standard()
                        : Timing.standard().expecting(ofSeconds(run.expect())))
            .build();
    rig.plugin(
        registry ->
            registry.addTool(
                spec,
                (run, job) -> {
                  job.sleep(ofSeconds(run.seconds()));
                  return ToolResult.of("");
                }));
  }

  private String notice(Session session, String command, Object... more) {
    Call call =
        rig.call(
            session,
            "run",
            ObjectArrays.concat(
                new Object[] {"command", command, "seconds", 900}, more, Object.class));
    rig.advance(1000);
    return Rig.result(call).text();
  }

  private String notice(String command, Object... more) {
    return notice(rig.session(), command, more);
  }

  @Test
  void theSameCommandInTheSameDirectoryIsForeseenInAnySession() {
    assertThat(notice("make", "cwd", "app")).doesNotContain("Last time");
    Session other =
        rig.host().newSession().model(Rig.FIVE_MINUTES).directory(Path.of("app")).open();
    assertThat(notice(other, "make")).contains("Last time it took 900 s.");
    assertThat(notice("make", "cwd", "./app/")).contains("Last time it took 900 s.");
    assertThat(notice("make")).doesNotContain("Last time");
    assertThat(notice("make test", "cwd", "app")).doesNotContain("Last time");
  }

  @Test
  void aUserIsNotToldHowLongAnothersCommandTook() {
    Session.Builder sessions = rig.host().newSession().model(Rig.FIVE_MINUTES);
    Session ada = sessions.attribute(Attribute.USER, "ada").open();
    notice(ada, "make");

    assertThat(notice(sessions.attribute(Attribute.USER, "bob").open(), "make"))
        .doesNotContain("Last time");
    assertThat(notice(ada, "make")).contains("Last time");
  }

  @Test
  void aToolsOwnEstimateComesFirstAndIsDroppedOnceOutrun() {
    notice("make");
    assertThat(notice("make", "expect", 600)).contains("about 600 s").doesNotContain("Last time");
    assertThat(notice("make", "expect", 100)).doesNotContain("about", "Last time");
  }

  @Test
  void aRunThatWasCutShortIsNotRemembered() {
    Call killed = rig.call("run", "command", "make", "seconds", 900);
    rig.advance(500);
    killed.job().orElseThrow().stop();
    rig.advance(0);
    assertThat(notice("make")).doesNotContain("Last time");
  }

  @Test
  void onlyTheLatestThousandCommandsAreRemembered() throws InterruptedException {
    notice("make");
    for (int i = 0; i < 1000; i++) {
      rig.session().call("run", Map.of("command", "echo " + i, "seconds", 0)).await();
    }
    assertThat(notice("make")).doesNotContain("Last time");
  }
}
