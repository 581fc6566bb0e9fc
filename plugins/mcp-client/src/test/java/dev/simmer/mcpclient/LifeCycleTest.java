package dev.simmer.mcpclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.Call;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec.Trait;
import dev.simmer.testkit.TestHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that start, list their tools, die and come back. */
@EnabledOnOs(OS.LINUX)
class LifeCycleTest {
  private static final Duration HANG = Duration.ofMinutes(1);

  @RegisterExtension final Servers servers = new Servers();
  private final TestHost host = servers.host;

  @Test
  void offersNothingWithoutAFile() {
    assertThat(servers.toolNames()).isEmpty();
  }

  @Test
  void namesAreValidAndIndependentOfTheOrderOfListing() throws Exception {
    ScriptedServer server = servers.add("my ci", Link.CLASSIC_STDIO);
    servers.add("alpha", Link.MODERN_HTTP);
    server.tools = tools("run_all", "x".repeat(70), "run.all", "build");
    List<String> first = servers.toolNames();

    server.tools = tools("build", "run.all", "run_all", "x".repeat(70));
    host.host().reload();

    assertThat(server.greetings).hasValue(2);
    assertThat(servers.toolNames()).isEqualTo(first).hasSize(5);
    assertThat(first).startsWith("alpha_work", "my_ci_build", "my_ci_run_all");
    assertThat(first.get(3)).matches("my_ci_run_all_[0-9a-f]{8}");
    assertThat(first.get(4)).matches("my_ci_x{49}_[0-9a-f]{8}");
    host.call(first.get(3), Map.of());
    assertThat(server.nextCall().json().at("/params/name").asText()).isEqualTo("run_all");
  }

  @Test
  void aSchemaIsTheSameBytesHoweverTheServerOrdersIt() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_HTTP);
    String tool = "{'name':'work','inputSchema':{'properties':{%s,%s},'required':[%s]}}";
    server.tools = List.of(tool.formatted("'a':{}", "'b':{'enum':['x','y']}", "'a','b'"));
    String first = host.session().tools().get(0).inputSchema();

    server.tools = List.of(tool.formatted("'b':{'enum':['y','x']}", "'a':{}", "'b','a'"));
    host.host().reload();

    assertThat(host.session().tools().get(0).inputSchema()).isEqualTo(first).contains("enum");
  }

  @Test
  void aCursorThatNeverMovesListsEachToolOnce() throws Exception {
    servers.add("ci", Link.CLASSIC_HTTP).stuckCursor = "0";

    assertThat(servers.toolNames()).containsExactly("ci_work");
  }

  @Test
  void keepsDescriptionsAndHintsAndLeavesOutOnlyAToolWithABrokenSchema() throws Exception {
    servers.add("ci", Link.CLASSIC_STDIO).tools =
        List.of(
            "{'name':'broken','inputSchema':{'type':'object','properties':{'a':{'type':'text'}}}}",
            "{'name':'list','description':'Lists builds.','inputSchema':{},"
                + "'annotations':{'readOnlyHint':true,'openWorldHint':true}}");

    assertThat(servers.toolNames()).containsExactly("ci_list");
    assertThat(host.session().tools())
        .filteredOn(tool -> tool.name().equals("ci_list"))
        .singleElement()
        .matches(tool -> tool.description().equals("Lists builds."))
        .matches(tool -> tool.has(Trait.READ_ONLY) && !tool.has(Trait.CLOSED_WORLD));
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatDiesFailsItsOwnCallAndIsStartedAgain(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    ScriptedServer other = servers.add("other", link);
    Call doomed = host.call("ci_work", Map.of());
    Call unharmed = host.call("other_work", Map.of());
    server.nextCall().progress("'progress':1");

    server.close();

    assertThat(host.await(doomed).isError()).isTrue();
    assertThat(host.await(doomed).text())
        .contains("The MCP server ci failed during the call")
        .contains(link.isHttp() ? "" : "it exited with code 3", link.isHttp() ? "" : "Giving up");
    assertThat(host.run("ci_work", Map.of()).text())
        .contains(link.isHttp() ? "nothing answers at its url" : "it exited with code 2");
    other.nextCall().answerText("fine");
    assertThat(host.await(unharmed).text()).isEqualTo("fine");

    server.start();
    Call later = host.call("ci_work", Map.of());
    server.nextCall().answerText("back");
    assertThat(host.await(later).text()).isEqualTo("back");
  }

  @Test
  void aForgottenSessionIsRenewedUnnoticed() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_HTTP);
    assertThat(servers.toolNames()).containsExactly("ci_work");
    server.forgetSession();

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answerText("done");

    assertThat(host.await(call).text()).isEqualTo("done");
    assertThat(server.greetings).hasValue(2);
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatIsDownAtFirstGetsAToolThatTriesAgain(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    servers.add("other", link);
    server.close();

    assertThat(servers.toolNames()).containsExactly("ci_start", "other_work");
    ToolResult failure = host.run("ci_start", Map.of());
    assertThat(failure.isError()).isTrue();
    assertThat(failure.text()).contains("The MCP server ci did not start");

    server.start();
    assertThat(host.run("ci_start", Map.of()).text()).contains("works now");
    host.host().reload();
    assertThat(servers.toolNames()).containsExactly("ci_work", "other_work");
  }

  @Test
  void namesAProgramThatIsMissing() throws Exception {
    servers.add("ci", Map.of("command", "no-such-program"));

    assertThat(host.run("ci_start", Map.of()).text())
        .contains("did not start", "no-such-program", "No such file");
  }

  @Test
  void aServerGetsItsOwnVariablesAndFewOfTheHosts() throws Exception {
    String script =
        "echo \"${OTHER-unset} $PORT $API_TOKEN ${HOME:+home} ${PWD##*/} $0\" >&2; exit 1";
    Path directory = Files.createDirectory(host.directory().resolve("place"));
    servers.add(
        "ci",
        Map.of(
            "command",
            "bash",
            "args",
            List.of("-c", script, "$(id) *"),
            "cwd",
            directory.toString(),
            "env",
            Map.of("PORT", 8080, "API_TOKEN", "${OTHER}")));
    host.variable("OTHER", "very-secret").variable("HOME", "/home/a");

    assertThat(host.run("ci_start", Map.of()).text())
        .contains("unset 8080 [masked] home place $(id) *");
  }

  @Test
  void aSilentServerIsGivenUpOnAndKilledWithItsChildren() throws Exception {
    Path pids = host.directory().resolve("pids");
    String script = "trap '' TERM; sleep 600 & echo $$ $! >\"$0\"; wait";
    servers.add("ci", Map.of("command", "bash", "args", List.of("-c", script, pids.toString())));
    host.setting("mcpClient.startSeconds", 1);

    assertThat(servers.toolNames()).containsExactly("ci_start");

    assertThat(Files.readString(pids).strip().split(" "))
        .hasSize(2)
        .allSatisfy(pid -> await().atMost(HANG).until(() -> isGone(Long.parseLong(pid))));
  }

  @Test
  void closingTheHostEndsItsServers() throws Exception {
    servers.add("ci", Link.CLASSIC_STDIO);
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
    assertThat(servers.toolNames()).containsExactly("ci_work");
    List<ProcessHandle> started =
        ProcessHandle.current().descendants().filter(one -> !before.contains(one)).toList();

    host.close();

    assertThat(started)
        .isNotEmpty()
        .allSatisfy(process -> await().atMost(HANG).until(() -> isGone(process.pid())));
  }

  @Test
  void aMessagePastTheLimitFailsTheCall() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_STDIO);

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answerText("x".repeat(16 << 20));

    assertThat(host.await(call).text()).contains("more than 16 MiB");
  }

  /** A zombie, which has no command, counts as gone. */
  private static boolean isGone(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty();
  }

  private static List<String> tools(String... names) {
    return Stream.of(names).map(name -> "{'name':'" + name + "','inputSchema':{}}").toList();
  }
}
