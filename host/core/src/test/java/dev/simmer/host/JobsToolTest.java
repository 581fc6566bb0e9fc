package dev.simmer.host;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsToolTest {
  @RegisterExtension final Rig rig = new Rig();

  private void background(double seconds, String before, String after) {
    rig.call("work", "seconds", seconds, "before", before, "after", after, "background", true);
  }

  private void server() {
    rig.tool(
        "server",
        (none, job) -> {
          job.handOff();
          for (int port = 1; ; port++) {
            job.sleep(ofSeconds(10));
            job.println("listening on " + port);
          }
        });
    rig.call("server");
  }

  @Test
  void schemaIsPinned() {
    assertThat(rig.session().tools().get(1).inputSchema())
        .isEqualTo(
            "{\"type\":\"object\",\"properties\":{"
                + "\"action\":{\"type\":\"string\",\"enum\":[\"wait\",\"watch\",\"list\",\"stop\"]},"
                + "\"ids\":{\"type\":\"array\",\"items\":{\"type\":\"string\"},\"description\":\"Default: the running jobs\"},"
                + "\"all\":{\"type\":\"boolean\",\"description\":\"wait, watch: for all, not any. stop: every job\"},"
                + "\"pattern\":{\"type\":\"string\",\"description\":\"Regex, held against each line\"},"
                + "\"seconds\":{\"type\":\"number\",\"description\":\"Longest wait\"}},"
                + "\"required\":[\"action\"]}");
  }

  @Test
  void waitReturnsTheFirstEndingAndNoEventRepeatsIt() {
    background(20, "a", "A");
    background(50, "b", "B");
    Call wait = rig.jobsCall("wait");

    assertThat(rig.secondsUntilResult(wait)).isEqualTo(20);
    assertThat(Rig.result(wait).text()).isEqualTo(Golden.text("wait: one ended, one running"));
    assertThat(Rig.result(wait).details())
        .isEqualTo(
            Map.of(
                "timedOut",
                false,
                "jobs",
                List.of(
                    Map.of("id", "work_1", "status", "exited", "exitCode", 0),
                    Map.of("id", "work_2", "status", "running"))));
    rig.advance(100);
    assertThat(rig.events()).extracting(Event::jobId).containsExactly("work_2");
  }

  @Test
  void waitForAllKeepsItsEndingsFromCallsBesideIt() {
    background(20, "a", "A");
    background(50, "b", "B");
    Call wait = rig.jobsCall("wait", "all", true);
    rig.advance(30);

    assertThat(rig.session().takeEvents()).isEmpty();
    assertThat(rig.secondsUntilResult(wait)).isEqualTo(20);
    assertThat(Rig.result(wait).text()).contains("A\n", "B\n");
    assertThat(rig.wakes).isEmpty();
  }

  @Test
  void abortedWaitLosesNoEnding() {
    background(20, "a", "A");
    background(50, "b", "B");
    Call wait = rig.jobsCall("wait", "all", true);
    rig.advance(30);
    wait.cancel();
    rig.advance(0);

    assertThat(Rig.result(wait).isError()).isTrue();
    assertThat(rig.events()).extracting(Event::jobId).containsExactly("work_1");
  }

  @Test
  void waitFindsAnEndingThatTheModelHasNotHeard() {
    rig.set("events.notify", "next-turn");
    background(1, "a", "A");
    rig.advance(5);

    assertThat(rig.jobs("wait").text()).isEqualTo(Golden.text("wait: ended"));
    assertThat(rig.jobs("wait").text()).isEqualTo(Golden.text("wait: nothing runs"));
  }

  @Test
  void waitEndsAtItsSecondsOrTheDeadline() {
    background(5000, "a", "A");

    assertThat(rig.secondsUntilResult(rig.jobsCall("wait", "seconds", "12"))).isEqualTo(12);
    Call wait = rig.jobsCall("wait", "seconds", 1e30);
    assertThat(rig.secondsUntilResult(wait)).isEqualTo(270);
    assertThat(Rig.result(wait).details())
        .containsEntry("timedOut", true)
        .containsEntry("status", "running");
  }

  @Test
  void waitSeesAPatternToComeAndOneAlreadyPrinted() {
    server();

    assertThat(rig.secondsUntilResult(rig.jobsCall("wait", "pattern", "on 2$"))).isEqualTo(20);
    assertThat(rig.jobs("wait", "pattern", "on 1$").details())
        .containsEntry("line", "listening on 1");
  }

  @Test
  void eachWaitForAPatternFindsANewLine() {
    server();
    assertThat(rig.secondsUntilResult(rig.jobsCall("wait", "pattern", "listening"))).isEqualTo(10);

    Call second = rig.jobsCall("wait", "pattern", "listening|failed");
    assertThat(rig.secondsUntilResult(second)).isEqualTo(10);
    assertThat(Rig.result(second).details()).containsEntry("line", "listening on 2");
  }

  @Test
  void aRepeatedWaitPassesOverTheMatchesThatTheLastOneShowed() {
    server();
    rig.advance(30);
    assertThat(rig.jobs("wait", "pattern", "listening").text()).contains("on 1", "on 3");

    Call second = rig.jobsCall("wait", "pattern", "listening");
    rig.advance(10);
    assertThat(Rig.result(second).details()).containsEntry("line", "listening on 4");
  }

  @Test
  void aWaitFindsWhatAWatchFoundUntilTheModelHasHeardOfIt() {
    rig.set("events.notify", "next-turn");
    server();
    rig.jobs("watch", "pattern", "on 1$");
    rig.advance(10);

    assertThat(rig.jobs("wait", "pattern", "on 1$").details()).containsKey("line");
  }

  @Test
  void aSecondWatchFindsANewLine() {
    server();
    rig.jobs("watch", "pattern", "listening");
    rig.advance(10);
    rig.jobs("watch", "pattern", "listening");
    rig.advance(10);

    assertThat(rig.events())
        .extracting(event -> event.payload().get("line"))
        .containsExactly("listening on 1", "listening on 2");
  }

  @ParameterizedTest
  @CsvSource({"id", "bash_id", "jobId"})
  void theNamesThatOtherToolsHaveForAJobAreUnderstood(String name) {
    server();

    assertThat(rig.jobs("stop", name, "server_1").text()).isEqualTo(Golden.text("stop: one"));
  }

  @Test
  void aFilterThatRunsOutOfTimeGivesWhatItFoundAndTheNextReadGoesOn() {
    String filler = "nothing here\n".repeat(25_000);
    rig.plugin(
        registry ->
            registry.addTool(
                ToolSpec.builder("hurry", "Reads.", Rig.NoArguments.class)
                    .timing(none -> Timing.brief())
                    .build(),
                (none, job) -> ToolResult.of(job.context().job("work_1").readNew("err.r").text())));
    rig.open(rig.host().newSession().callLimit(Duration.ofMillis(100)));
    background(1, "", "error 1\n" + filler + "error 2");
    rig.advance(1);

    assertThat(Rig.result(rig.call("hurry")).text())
        .contains("error 1", "ran out of time")
        .doesNotContain("error 2");
    assertThat(Rig.result(rig.call("hurry")).text() + Rig.result(rig.call("hurry")).text())
        .containsOnlyOnce("error 2")
        .doesNotContain("error 1");
  }

  @Test
  void waitForAPatternEndsWithTheJob() {
    background(20, "a", "A");

    assertThat(rig.secondsUntilResult(rig.jobsCall("wait", "pattern", "never"))).isEqualTo(20);
  }

  @Test
  void watchReturnsAtOnceAndWakesOnce() {
    server();
    assertThat(rig.jobs("watch", "pattern", "listening").text()).contains("woken once");
    rig.advance(100);

    Event event = Iterables.getOnlyElement(rig.events());
    assertThat(event.type()).isEqualTo("job_matched");
    assertThat(event.payload())
        .containsEntry("line", "listening on 1")
        .containsEntry("status", "running");

    rig.jobs("watch", "ids", "server_1", "pattern", "on 3$");
    assertThat(rig.events()).hasSize(2);
  }

  @Test
  void watchOfAJobThatIsOverAnswersAtOnce() {
    background(1, "a", "ready");
    rig.advance(1);

    assertThat(rig.jobs("watch", "ids", "work_1", "pattern", "never").text())
        .contains("exited with code 0")
        .doesNotContain("woken");
    assertThat(rig.jobs("watch", "ids", "work_1", "pattern", "read").details())
        .containsEntry("line", "ready");
  }

  @Test
  void stopIsTheLastWord() {
    server();
    rig.jobs("watch", "pattern", "listening");

    assertThat(rig.jobs("stop", "ids", "server_1").text()).isEqualTo(Golden.text("stop: one"));
    rig.advance(100);
    assertThat(rig.wakes).isEmpty();
    assertThat(rig.session().parts().waker.hasPromises()).isFalse();
  }

  @Test
  void listShowsBackgroundJobsOnly() {
    rig.call("work", "seconds", 0);
    background(1, "make\ntest", "A");
    background(50, "serve", "B");
    rig.advance(1);

    assertThat(rig.jobs("list").text()).isEqualTo(Golden.text("list"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                      | action
          {"action":"poll"}                       | wait, watch, list, stop
          {"action":"stop"}                       | needs ids
          {"action":"watch"}                      | needs a pattern
          {"action":"wait","pattern":"("}         | pattern:
          {"action":"wait","seconds":-1}          | seconds
          {"action":"wait","ids":["work_9"]}      | The latest are: work_1
          {"action":"wa                           | JSON
          """)
  void badArgumentsGetOneClearError(String json, String hint) throws Exception {
    background(50, "a", "A");
    ToolResult result = rig.session().call("jobs", json).await();

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains(hint).hasLineCount(1);
  }

  @Test
  void waitInsideAWakeDoesNotRepeatTheEndingThatCausedIt() {
    List<String> told = new CopyOnWriteArrayList<>();
    rig.session()
        .onWake(
            batch -> told.add(rig.session().call("jobs", Map.of("action", "wait")).await().text()));
    background(1, "a", "A");
    background(50, "b", "B");
    rig.advance(50);

    assertThat(told).containsExactly(Golden.text("wait: second ending"));
  }

  @Test
  void waitForLongResultsCutsEachAndLosesNone() {
    rig.tool(
        "essay",
        (none, job) -> {
          job.handOff();
          job.sleep(ofSeconds(1));
          return ToolResult.of("From " + job.id() + "\n" + "words\n".repeat(2400));
        });
    for (int i = 0; i < 5; i++) {
      rig.call("essay");
    }
    Call wait = rig.jobsCall("wait", "all", true);
    rig.advance(1);

    String text = Rig.result(wait).text();
    assertThat(text.length()).isBetween(28_000, 30_000);
    assertThat(text.lines().filter(line -> line.contains("essay_"))).hasSize(10);
  }

  @Test
  void waitAtAPromptThatWasSeenReturnsAndSaysHowToAnswerUnlessAnotherJobCanEnd() {
    rig.tool(
        "ask",
        (none, job) -> {
          job.waitingForInput(true);
          job.sleep(ofSeconds(1000));
          return ToolResult.of("");
        });
    rig.call("ask");
    assertThat(rig.jobs("wait").text())
        .isEqualTo("[ask_1 is waiting for input; answer it or stop it.]");
    background(20, "a", "A");
    assertThat(rig.secondsUntilResult(rig.jobsCall("wait"))).isEqualTo(20);
  }

  @Test
  void idsMayComeAsOneTextWithCommas() {
    background(50, "a", "A");
    background(50, "b", "B");

    assertThat(rig.jobs("stop", "ids", "work_1, work_2").text())
        .isEqualTo(Golden.text("stop: two"));
  }

  @Test
  void unknownIdIsAnsweredWithTheJobsThatStillRun() {
    background(50, "a", "A");
    for (int i = 0; i < 12; i++) {
      rig.call("work", "seconds", 0);
    }

    assertThat(rig.jobs("stop", "ids", "nope").text()).endsWith("work_13, work_1.");
  }
}
