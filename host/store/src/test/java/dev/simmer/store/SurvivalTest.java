package dev.simmer.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.Host;
import dev.simmer.host.JobView;
import dev.simmer.host.Jobs;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.Event;
import dev.simmer.sdk.JobStatus;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.store.contract.Samples;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.terminal.internal.linux.ProcFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code terminal.surviveSeconds}, a command passes from one host to the next. */
@EnabledOnOs(OS.LINUX)
class SurvivalTest {
  private static final String GATE = "until [ -e gate ]; do sleep 0.02; done; ";
  private static final String SECRET = "hunter2-hunter2";

  /** Starts a daemon that has left the session, and notes its id and that of the command's bash. */
  private static final String TREE = "(setsid sleep 600 & echo $! $$ >ids.tmp; mv ids.tmp ids); ";

  @TempDir Path directory;
  private final List<Event> events = new CopyOnWriteArrayList<>();
  private final List<ToolPlugin> plugins = new ArrayList<>();
  private int surviveSeconds = 600;
  private Place place;
  private JdbcStore store;
  private Host host;
  private Session session;

  @BeforeEach
  void choosePlace() {
    place = Place.sqlite(directory);
  }

  @AfterEach
  void closeAll() throws Exception {
    if (host != null) {
      host.close();
    }
    place.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "process"})
  void theNextHostReadsAnswersAndHearsTheEnding(String tool) throws Exception {
    open();
    String id =
        start(tool, "echo one; " + GATE + "echo two; touch said; read a; echo \"got $a\"; exit 3");
    awaitOutput(id, "one");
    leave();
    openGateAndAwait("said");

    open();
    awaitOutput(id, "two");
    leave();
    open();
    call("bash_input", Map.of("bash_id", id, "input", "yes"));

    JobView ended = awaitEnding(id);
    assertThat(ended.exitCode()).as("the ending in %s", events).hasValue(3);
    assertThat(ended.output(1000).lines().filter(line -> !line.equals("yes")))
        .containsExactly("one", "two", "got yes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "process"})
  void oneThatEndedMeanwhileGivesItsExitCodeAndItsOutputIsMasked(String tool) throws Exception {
    plugins.add(registry -> registry.maskSecret(SECRET));
    Files.writeString(directory.resolve("token"), SECRET);
    open();
    String id = start(tool, "echo $$ >ids; " + GATE + "cat token; echo; echo oops >&2; exit 42");
    List<Integer> processes = processes(id);
    leave();
    Files.createFile(directory.resolve("gate"));
    awaitGone(processes.subList(0, 1));

    open();

    eventually().until(() -> !events.isEmpty());
    assertThat(events)
        .singleElement()
        .satisfies(
            event -> {
              assertThat(event.type()).isEqualTo(Event.PROCESS_COMPLETED);
              assertThat(event.payload())
                  .containsEntry("status", "exited")
                  .containsEntry("exitCode", 42);
              assertThat(event.text()).contains("[masked]", "oops").doesNotContain(SECRET);
            });
    awaitGone(processes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "process"})
  void whatItPrintsAloneIsBoundedAndTheGapIsStated(String tool) throws Exception {
    open();
    String id = start(tool, GATE + "seq 600000; touch said; read");
    leave();
    openGateAndAwait("said");

    open();
    awaitOutput(id, "600000");

    String[] noteAndRest = stored(id).output(10_000_000).split("\n", 2);
    assertThat(noteAndRest[0]).matches("\\[Missing here: \\d+ bytes .*");
    long lineBreak = tool.equals("bash") ? 2 : 1;
    int first = Integer.parseInt(noteAndRest[1].lines().findFirst().orElseThrow());
    assertThat(Long.parseLong(noteAndRest[0].replaceAll("\\D", "")))
        .isEqualTo(IntStream.range(1, first).mapToLong(n -> ("" + n).length() + lineBreak).sum());
    assertThat(noteAndRest[1].length()).isLessThan(2_500_000);
  }

  @Test
  void whatItPrintsAloneIsOnlyInItsKeepersMemory() throws Exception {
    open();
    String id = start("bash", GATE + "echo alone-$((6 * 7)); read");
    Path descriptors = Path.of("/proc", checkpoint(id).get("keeper"), "fd");
    leave();
    Files.createFile(directory.resolve("gate"));

    List<Path> holders =
        eventually()
            // The keeper closes descriptors while they are being read.
            .ignoreExceptions()
            .until(() -> filesHolding("alone-42", descriptors), found -> !found.isEmpty());
    assertThat(holders)
        .allSatisfy(
            held -> assertThat(Files.readSymbolicLink(held)).asString().startsWith("/memfd:"));
    assertThat(filesHolding("alone-42", directory)).isEmpty();
    open();
    awaitOutput(id, "alone-42");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "process"})
  void theNextHostWaitsForAPatternAndForTheEnding(String tool) throws Exception {
    open();
    String id =
        start(tool, GATE + "echo ready-$((6 * 7)); until [ -e end ]; do sleep 0.02; done; exit 4");
    leave();

    open();
    Files.createFile(directory.resolve("gate"));

    assertThat(call("jobs", Map.of("action", "wait", "pattern", "ready-42")).text())
        .contains("ready-42");
    Files.createFile(directory.resolve("end"));
    assertThat(call("jobs", Map.of("action", "wait", "ids", List.of(id))).text())
        .contains("exited with code 4");
  }

  @Test
  void eachAdoptionLeavesOneLog() throws Exception {
    open();
    String id = start("bash", "echo one; read");
    awaitOutput(id, "one");

    for (int i = 0; i < 3; i++) {
      leave();
      open();
      eventually().until(() -> session.extensionContext().job(id).isWaitingForInput());
    }

    eventually().untilAsserted(() -> assertThat(filesHolding("one", place.logs)).hasSize(1));
    assertThat(stored(id).output(100).lines()).containsExactly("one");
  }

  @Test
  void aTerminalKeepsItsSizeItsModesAndItsPrompt() throws Exception {
    open();
    String id =
        start(
            "bash",
            "printf '\\e[?1h'; read -rsn3 -p 'key? ' k; echo \"${k:1} $(stty size)\"; read; stty size; read");
    awaitOutput(id, "key?");
    call("bash_resize", Map.of("bash_id", id, "cols", 50, "rows", 10));
    leave();

    open();
    eventually().until(() -> session.extensionContext().job(id).isWaitingForInput());

    call("bash_input", Map.of("bash_id", id, "keys", List.of("up")));
    awaitOutput(id, "OA 10 50");
    assertThat(call("bash_resize", Map.of("bash_id", id, "cols", 60)).text()).contains("60x10");
    call("bash_input", Map.of("bash_id", id, "submit", true));
    awaitOutput(id, "10 60");
    call("bash_input", Map.of("bash_id", id, "keys", List.of("ctrl+c")));
    assertThat(awaitEnding(id).exitCode()).hasValue(130);
  }

  @Test
  void aPipeCanBeClosedByTheNextHost() throws Exception {
    open();
    String id = start("process", "sort");
    call("process", Map.of("action", "write", "id", id, "data", "b\n"));
    leave();

    open();
    call("bash_input", Map.of("bash_id", id, "input", "a", "keys", List.of("ctrl+d")));

    assertThat(awaitEnding(id).output(100).lines()).containsExactly("a", "b");
  }

  @Test
  void inputThatWasStillQueuedIsReportedAsLost() throws Exception {
    open();
    call(
        "process",
        Map.of(
            "action", "run", "command", GATE + "wc -c", "data", "x".repeat(200_000), "waitMs", 0));
    leave();

    open();
    Files.createFile(directory.resolve("gate"));

    assertThat(awaitEnding("process_1").output(1000)).contains("input still queued");
  }

  @Test
  void theSameCommandIsStillRecognized() throws Exception {
    open();
    String id = start("bash", "echo up; read # " + SECRET);
    assertThat(checkpoint(id).toString()).contains("keeper").doesNotContain(SECRET);
    leave();

    open();
    eventually().until(() -> session.extensionContext().job(id).isWaitingForInput());

    awaitOutput(start("bash", "echo up; read # " + SECRET), "the same command as " + id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kill", "close"})
  void theNextHostKillsTheWholeTreeEvenAtOnce(String how) throws Exception {
    open();
    String id = start("bash", TREE + "sleep 600");
    List<Integer> processes = processes(id);
    leave();

    open();
    if (how.equals("kill")) {
      call("kill_bash", Map.of("bash_id", id));
    } else {
      session.close();
    }

    assertThat(awaitEnding(id).status()).isEqualTo(JobStatus.KILLED);
    awaitGone(processes);
  }

  @Test
  void closingASessionStillKills() throws Exception {
    open();
    List<Integer> processes = processes(start("bash", TREE + "sleep 600"));

    host.close();

    awaitGone(processes);
  }

  @Test
  void itsTimeoutAppliesWithoutAHost() throws Exception {
    open();
    call("bash", Map.of("command", TREE + "sleep 600", "run_in_background", true, "timeout", 3));
    List<Integer> processes = processes("bash_1");
    leave();

    awaitGone(processes.subList(0, 2));
    open();

    assertThat(awaitEnding("bash_1").status()).isEqualTo(JobStatus.TIMED_OUT);
    awaitGone(processes);
  }

  @Test
  void itsTimeoutAppliesUnderTheNextHost() throws Exception {
    open();
    call("bash", Map.of("command", TREE + "sleep 600", "run_in_background", true, "timeout", 3));
    List<Integer> processes = processes("bash_1");
    leave();

    open();

    assertThat(awaitEnding("bash_1").status()).isEqualTo(JobStatus.TIMED_OUT);
    awaitGone(processes);
  }

  @Test
  void oneThatNobodyAdoptsIsKilledWithItsTree() throws Exception {
    surviveSeconds = 1;
    open();
    String id = start("bash", "trap '' TERM; " + TREE + "sleep 600");
    List<Integer> processes = processes(id);
    leave();

    awaitGone(processes);
    open();

    assertThat(awaitEnding(id).status()).isEqualTo(JobStatus.LOST);
    assertThat(stored(id).output()).contains("terminal.surviveSeconds");
  }

  @Test
  void byDefaultNothingSurvives() throws Exception {
    surviveSeconds = 0;
    open();
    String id = start("bash", TREE + "sleep 600");
    List<Integer> processes = processes(id);

    leave();

    assertThat(stored(id).status()).isEqualTo(JobStatus.KILLED);
    awaitGone(processes);
  }

  /** A checkpoint that names a stranger is what a host finds once an id has been reused. */
  @ParameterizedTest
  @ValueSource(strings = {"keeper", "leader"})
  void aReusedProcessIdIsNeitherAdoptedNorSignalled(String role) throws Exception {
    surviveSeconds = role.equals("keeper") ? 2 : 600;
    open();
    String id = start("bash", TREE + "sleep 600");
    List<Integer> processes = processes(id);
    leave();
    // It leads a session, as the leader does, and would pass on anything that is sent to it.
    Process stranger = new ProcessBuilder("setsid", "sh", "-c", "cat; echo unharmed").start();
    try {
      String saved = "\"" + role + "\":\"";
      String before = saved + checkpoint(id).get(role);
      place.execute(
          "UPDATE simmer_jobs SET checkpoint = replace(checkpoint, '%s', '%s')"
              .formatted(before, saved + stranger.pid()));
      assertThat(checkpoint(id)).containsEntry(role, "" + stranger.pid());

      open();
      if (role.equals("leader")) {
        call("kill_bash", Map.of("bash_id", id));
      }

      assertThat(awaitEnding(id).status())
          .isEqualTo(role.equals("keeper") ? JobStatus.LOST : JobStatus.KILLED);
      awaitGone(processes);
      stranger.getOutputStream().close();
      assertThat(stranger.inputReader().lines()).containsExactly("unharmed");
    } finally {
      stranger.destroyForcibly();
    }
  }

  @Test
  void itSurvivesInsideBubblewrap() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/bwrap")) || "true".equals(System.getenv("CI")));
    String home = directory.toString();
    String confine =
        "bwrap --unshare-user --unshare-pid --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --bind";
    plugins.add(
        registry ->
            registry.addCommandWrapper(
                launch ->
                    launch.withCommand(
                        Stream.of(
                                List.of(confine.split(" ")), List.of(home, home), launch.command())
                            .flatMap(List::stream)
                            .toList())));
    open();
    String id = start("bash", GATE + "touch said; read a; echo \"$a from $$\"; exit 5");
    leave();
    openGateAndAwait("said");

    open();
    call("bash_input", Map.of("bash_id", id, "input", "hello"));

    assertThat(awaitEnding(id).exitCode()).hasValue(5);
    assertThat(stored(id).output(100)).contains("hello from 2");
  }

  private void open() {
    store = place.open();
    Host.Builder builder =
        Host.builder()
            .plugin(new TerminalPlugin())
            .store(store)
            .configuration(
                Configuration.builder().set("terminal.surviveSeconds", surviveSeconds).build());
    plugins.forEach(builder::plugin);
    host = builder.build();
    session = host.newSession().id(Samples.SESSION).directory(directory).open();
    session.onWake(
        batch -> {
          events.addAll(batch.events());
          batch.acknowledge();
        });
  }

  private void leave() {
    session.release();
    host.close();
  }

  private ToolResult call(String tool, Map<String, Object> arguments) throws InterruptedException {
    return session.call(tool, arguments).await();
  }

  private String start(String tool, String command) throws InterruptedException {
    return tool.equals("bash")
        ? (String)
            call(tool, Map.of("command", command, "run_in_background", true))
                .details()
                .get("bash_id")
        : (String) call(tool, Map.of("action", "start", "command", command)).details().get("id");
  }

  private JobView stored(String id) {
    return Jobs.of(store).get(Samples.ref(id)).orElseThrow();
  }

  private Map<String, String> checkpoint(String id) {
    return requireNonNullElse(
        store.job(Samples.ref(id)).orElseThrow().continuation().checkpoint(), Map.of());
  }

  private JobView awaitEnding(String id) {
    return eventually().until(() -> stored(id), job -> job.status() != JobStatus.RUNNING);
  }

  private void awaitOutput(String id, String text) {
    eventually().untilAsserted(() -> assertThat(stored(id).output(1000)).contains(text));
  }

  private void openGateAndAwait(String file) throws IOException {
    Files.createFile(directory.resolve("gate"));
    eventually().until(() -> Files.exists(directory.resolve(file)));
  }

  /** Returns the ids that the command has written to a file, and then Simmer's own processes. */
  private List<Integer> processes(String id) throws IOException {
    Path ids = directory.resolve("ids");
    eventually().until(() -> Files.exists(ids) && Files.size(ids) > 0);
    Map<String, String> saved = checkpoint(id);
    return Stream.concat(
            Stream.of(Files.readString(ids).strip().split(" ")),
            Stream.of("leader", "keeper").filter(saved::containsKey).map(saved::get))
        .map(Integer::valueOf)
        .toList();
  }

  private static List<Path> filesHolding(String text, Path root) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(text)) {
          found.add(file);
        }
      }
    }
    return found;
  }

  private static void awaitGone(List<Integer> processes) {
    eventually()
        .untilAsserted(() -> assertThat(processes).allMatch(pid -> ProcFs.stat(pid) == null));
  }

  private static ConditionFactory eventually() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20));
  }
}
