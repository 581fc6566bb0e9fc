package dev.simmer.examples.ci;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.host.inbox.Event;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolResult;
import dev.simmer.testkit.TestHost;
import dev.simmer.testkit.ToolContract;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CiPluginTest extends ToolContract {
  private static final String TEST =
      """
      {"branch": "main", "steps": [{"kind": "compile", "target": "web"}, {"kind": "test", "target": "web"}]}""";
  private static final String DEPLOY =
      """
      {"branch": "main", "steps": [{"kind": "Deploy", "target": "production"}]}""";

  @AutoClose final MockCi ci = new MockCi();
  @RegisterExtension final TestHost host = newHost();

  @Override
  protected TestHost newHost() {
    return TestHost.of(new CiPlugin())
        .ttlSeconds(300)
        .setting("ci.url", ci.url())
        .setting("ci.token", "shared-token")
        .mainSession(session -> session.attribute(Attribute.USER, "alice"));
  }

  @Override
  protected Call startSlowCall(TestHost host) {
    return host.call("ci_build", TEST);
  }

  @Test
  void theServerLearnsTheUserThePipelineAndTheCall() {
    ToolResult result =
        pass(host.session().newCall("ci_build").id("toolu_7").arguments(TEST).start());

    assertThat(result.text()).isEqualTo("Build 1 passed.");
    assertThat(ci.changes.get(0)).isEqualTo("POST /login shared-token {user:alice}");
    assertThat(ci.changes.get(1))
        .contains("cause:toolu_7", "steps:[{kind:COMPILE,target:web},{kind:TEST,target:web}]");
  }

  @Test
  void aMistakeInAStepIsNamedByItsPath() {
    ToolResult result = host.run("ci_build", TEST.replace("\"test\"", "\"lint\""));

    assertThat(result.text()).contains("steps[1].kind", "compile", "deploy");
    assertThat(ci.changes).isEmpty();
  }

  @Test
  void aLongBuildWakesTheAgentWithAScreenshot() {
    Call call = startBuild();

    host.advance(Duration.ofSeconds(270));
    assertThat(host.await(call).text()).contains("in the background");
    assertThat(host.run("jobs", Map.of("action", "list")).text()).contains("build 1 of main");

    host.complete(ci.webhook(), "failed");
    Event event = host.awaitEvent();
    assertThat(event.text()).contains("Build 1 failed.", "failure.png");
    assertThat(event.attachments())
        .containsExactly(Attachment.of("failure.png", "image/png", MockCi.SCREENSHOT));
  }

  @Test
  void aDeployWaitsForAPerson() {
    Call call = host.call("ci_build", DEPLOY);
    Approval approval = host.awaitApproval();
    host.advance(Duration.ofMinutes(20));

    assertThat(call.wasHandedOff()).isTrue();
    assertThat(approval.text()).contains("This build deploys.", "production");
    assertThat(ci.changes).isEmpty();
    assertThat(approval.approve("alice")).as("her own deploy").isFalse();
    approval.approve("bob");
    pass(call);
    assertThat(host.awaitEvent().text()).contains("Build 1 passed.");
  }

  @Test
  void theFeedHearsOfTheSessionAndOfWhoApproved() {
    host.setting("ci.feedToken", "feed-token");
    Call call = host.call("ci_build", DEPLOY);
    host.awaitApproval().approve("bob");
    pass(call);
    host.session().close();

    assertThat(ci.changes)
        .filteredOn(change -> change.contains("/feed"))
        .containsExactly(
            "POST /feed feed-token {text:The agent of alice started}",
            "POST /feed feed-token {text:The agent of alice may deploy, says bob}",
            "POST /feed feed-token {text:The agent of alice stopped}");
  }

  @Test
  void aRefusedDeployNeverReachesTheServer() {
    Call call = host.call("ci_build", DEPLOY);
    host.awaitApproval().refuse("bob", "Not on a Friday.");

    assertThat(host.await(call).text()).contains("Not on a Friday.");
    assertThat(ci.changes).isEmpty();
  }

  @Test
  void eachSessionLogsInOnceWithItsOwnTokenAndOutWhenItCloses() {
    Session bobs =
        host.openSession(
                session ->
                    session
                        .attribute(Attribute.USER, "bob")
                        .secretEnvironment(Map.of("CI_TOKEN", "bobs-token")))
            .session();
    pass(bobs.call("ci_build", TEST));
    pass(bobs.call("ci_build", TEST));
    pass(host.call("ci_build", TEST));
    bobs.close();

    assertThat(ci.changes)
        .filteredOn(change -> change.contains("/login"))
        .containsExactly(
            "POST /login bobs-token {user:bob}",
            "POST /login shared-token {user:alice}",
            "DELETE /login ticket1");
  }

  @Test
  void noTokenReachesTheModelEvenIfTheServerRepeatsIt() {
    host.setting("ci.token", "expired-shared");
    Session other =
        host.openSession(session -> session.secretEnvironment(Map.of("CI_TOKEN", "expired-own")))
            .session();

    assertThat(List.of(host.run("ci_build", TEST), host.await(other.call("ci_build", TEST))))
        .map(ToolResult::text)
        .containsOnly("The CI server answered 401: [masked] is no longer valid");
  }

  @Test
  void neitherAGuestNorASessionWithoutTheToolCanBuild() {
    Session guest =
        host.openSession(session -> session.attribute(Attribute.USER, "guest")).session();
    Session limited = host.openSession(session -> session.tools(List.of("jobs"))).session();

    assertThat(host.await(guest.call("ci_build", TEST)).text()).startsWith("A guest may not");
    assertThat(host.await(guest.call("jobs", Map.of("action", "list"))).isError()).isFalse();
    assertThat(host.await(limited.call("ci_build", TEST)).text()).startsWith("There is no tool");
    assertThat(ci.changes).isEmpty();
  }

  @Test
  void stoppingTheJobCancelsTheBuild() {
    Call call = startBuild();
    call.cancel();
    host.await(call);

    assertThat(ci.changes).endsWith("DELETE /builds/1 ticket1");
  }

  @Test
  void theNextHostFollowsTheSameBuild() {
    host.restartable();
    Call call = startBuild();
    host.advance(Duration.ofSeconds(270));
    host.await(call);

    host.restart();
    host.complete(ci.webhook(), "passed");

    assertThat(host.awaitEvent().text()).contains(call.job().orElseThrow().id(), "Build 1 passed.");
    assertThat(ci.changes).filteredOn(change -> change.contains("/builds")).hasSize(1);
  }

  private Call startBuild() {
    Call call = startSlowCall(host);
    awaitPark();
    return call;
  }

  private ToolResult pass(Call call) {
    awaitPark();
    host.complete(ci.webhook(), "passed");
    return host.await(call);
  }

  private void awaitPark() {
    JobQuery parked = JobQuery.latest(1).inState(JobState.PARKED);
    host.awaitUntil("the park", () -> !host.host().jobs().find(parked).isEmpty());
  }
}
