package dev.simmer.mcpclient;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.Approval;
import dev.simmer.host.Call;
import dev.simmer.host.Session;
import dev.simmer.mcpclient.ScriptedServer.Message;
import dev.simmer.sdk.Attachment;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolResult;
import dev.simmer.testkit.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What passes between a model and a server that is running. */
@EnabledOnOs(OS.LINUX)
class CallTest {
  private static final Duration HANG = Duration.ofMinutes(1);

  @RegisterExtension final Servers servers = new Servers();
  private final TestHost host = servers.host;

  @ParameterizedTest
  @EnumSource
  void aSlowCallIsHandedOffAndWakesTheAgentOnce(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    host.ttlSeconds(300);

    Call call = host.call("ci_work", Map.of());
    Message request = server.nextCall();
    host.advance(Duration.ofSeconds(270));
    assertThat(host.await(call).text()).contains("ci_work_1");
    host.advance(Duration.ofDays(2));
    request.answerText("größe 42");

    assertThat(request.json().at("/params/name").asText()).isEqualTo("work");
    assertThat(host.awaitEvent().text()).contains("größe 42");
    assertThat(host.wakes()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void cancellingReachesTheServerAndSparesItsOtherCalls(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    Call spared = host.call("ci_work", Map.of());
    Message sparedRequest = server.nextCall();
    Call cancelled = host.call("ci_work", Map.of());
    Message request = server.nextCall();

    cancelled.cancel();

    assertThat(host.await(cancelled).isError()).isTrue();
    if (link == Link.MODERN_HTTP) {
      // There, closing the request's stream is the cancellation.
      await().atMost(HANG).until(() -> !request.progress("'progress':1"));
    } else {
      String id = "\"requestId\":" + request.json().get("id");
      await().atMost(HANG).until(() -> hasReceived(server, id));
      request.answerText("too late");
    }
    sparedRequest.answerText("done");
    assertThat(host.await(spared).text()).isEqualTo("done");
  }

  @Test
  void aCancellationThatCrossesTheStartOfTheResponseStillClosesIt() throws Exception {
    ScriptedServer server = servers.add("ci", Link.MODERN_HTTP);
    for (int round = 0; round < 100; round++) {
      Call call = host.call("ci_work", Map.of());
      Message request = server.nextCall();
      call.cancel();

      await()
          .pollInterval(Duration.ofMillis(2))
          .atMost(HANG)
          .until(() -> !request.progress("'progress':1"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void numbersPassUnchangedBothWays(Link link) throws Exception {
    String numbers =
        "[3,100000,0.1,2E+23,9007199254740993,123456789012345678901234567890,"
            + "0.12345678901234567890123]";
    ScriptedServer server = servers.add("ci", link);
    server.tools =
        List.of(
            "{'name':'work','inputSchema':{'type':'object','properties':{'n':{'type':'array',"
                + "'items':{'type':'number','minimum':0.00000100000000000000000001}}}}}");

    Call call = host.call("ci_work", "{\"n\":" + numbers + "}");
    Message request = server.nextCall();
    request.answer("{'content':[],'structuredContent':{'n':" + numbers + "}}");

    assertThat(request.line()).contains(numbers);
    assertThat(host.await(call).text()).isEqualTo("{\"n\":" + numbers + "}");
    assertThat(host.session().tools())
        .anyMatch(tool -> tool.inputSchema().contains("0.00000100000000000000000001"));
  }

  @ParameterizedTest
  @EnumSource
  void repliesInAnyOrderFindTheirCalls(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    List<Call> calls = new ArrayList<>();
    List<Message> requests = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      calls.add(host.call("ci_work", Map.of("n", i)));
    }
    while (requests.size() < calls.size()) {
      requests.add(server.nextCall());
    }

    Collections.reverse(requests);
    requests.forEach(one -> one.answerText(one.json().at("/params/arguments/n").asText()));

    for (int i = 0; i < calls.size(); i++) {
      assertThat(host.await(calls.get(i)).text()).isEqualTo(String.valueOf(i));
    }
  }

  @ParameterizedTest
  @EnumSource
  void bothKindsOfErrorAreErrorsAndKeepTheServer(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);

    Call failed = host.call("ci_work", Map.of());
    server.nextCall().answer("{'isError':true,'content':[{'type':'text','text':'No such build'}]}");
    Call refused = host.call("ci_work", Map.of());
    server.nextCall().refuse(-32602, "Bad branch");

    assertThat(List.of(host.await(failed), host.await(refused))).allMatch(ToolResult::isError);
    assertThat(host.await(failed).text()).contains("No such build");
    assertThat(host.await(refused).text())
        .contains("The MCP server ci answered with error -32602: Bad branch");
    assertThat(server.greetings).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC_HTTP", "MODERN_HTTP"})
  void sendsTheHeadersAndMasksTheirSecret(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    host.variable("TEST_PASS", "open-sesame-42");

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answerText("You are open-sesame-42");

    assertThat(host.await(call).text()).isEqualTo("You are [masked]");
    assertThat(server.headers)
        .allMatch(sent -> "Bearer open-sesame-42".equals(sent.getFirst("Authorization")));
    assertThat(server.headers.get(server.headers.size() - 1).getFirst("MCP-Protocol-Version"))
        .isEqualTo(link.isModern() ? "2026-07-28" : "2025-06-18");
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC_STDIO", "CLASSIC_HTTP"})
  void answersTheServersOwnRequests(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    Call call = host.call("ci_work", Map.of());
    Message request = server.nextCall();

    request.send("'id':'a','method':'ping'");
    request.send("'id':'b','method':'sampling/createMessage','params':{}");

    await().atMost(HANG).until(() -> hasReceived(server, "\"id\":\"a\",\"result\":{}"));
    await().atMost(HANG).until(() -> hasReceived(server, "\"b\",\"error\":{\"code\":-32601"));
    request.answerText("done");
    assertThat(host.await(call).text()).isEqualTo("done");
  }

  @ParameterizedTest
  @EnumSource
  void progressReachesItsOwnJob(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    Call call = host.call("ci_work", Map.of());
    Message request = server.nextCall();
    Call other = host.call("ci_work", Map.of());
    Message otherRequest = server.nextCall();

    request.progress("'progress':2.5,'total':10,'message':'testing'");
    otherRequest.progress("'progress':7");

    await().atMost(HANG).until(() -> progressOf(call).isPresent() && progressOf(other).isPresent());
    assertThat(progressOf(call)).contains(Progress.of(2.5, 10).withMessage("testing"));
    assertThat(progressOf(other)).contains(Progress.of(7));
  }

  @Test
  void binaryContentBecomesAttachmentsAndABrokenOneIsNamed() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_STDIO);

    Call call = host.call("ci_work", Map.of());
    server
        .nextCall()
        .answer(
            "{'content':[{'type':'image','mimeType':'image/png','data':'AAH/'},"
                + "{'type':'resource','resource':{'uri':'ci://7/out.bin','blob':'Bw=='}},"
                + "{'type':'audio','mimeType':'audio/wav','data':'A'}]}");

    assertThat(host.await(call).attachments())
        .containsExactly(
            Attachment.of("image-1", "image/png", new byte[] {0, 1, -1}),
            Attachment.of("out.bin", "application/octet-stream", new byte[] {7}));
    assertThat(host.await(call).text()).contains("audio-3 is left out");
  }

  @Test
  void aCallThatNeedsApprovalReachesTheServerOnlyOnceApproved() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_STDIO);
    ToolHook asks =
        new ToolHook() {
          @Override
          public Optional<String> question(ToolCall call) {
            return Optional.of("It deploys.");
          }
        };
    host.plugin(registry -> registry.addHook(asks));
    BlockingQueue<Approval> asked = new LinkedBlockingQueue<>();
    Session session = host.openSession(options -> options.onApproval(asked::add)).session();

    Call refused = session.call("ci_work", Map.of("to", "production"));
    asked.poll(1, MINUTES).refuse("alice", "Not today");
    Call approved = session.call("ci_work", Map.of("to", "staging"));
    asked.poll(1, MINUTES).approve("alice");
    server.nextCall().answerText("deployed");

    assertThat(host.await(refused).isError()).isTrue();
    assertThat(host.await(approved).text()).contains("deployed");
    assertThat(hasReceived(server, "production")).isFalse();
  }

  @Test
  void linksAndEmbeddedTextsBecomeText() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_STDIO);

    Call call = host.call("ci_work", Map.of());
    server
        .nextCall()
        .answer(
            "{'structuredContent':{'passed':2},'content':[{'type':'text','text':'2 passed'},"
                + "{'type':'resource_link','name':'log','uri':'ci://7/log'},"
                + "{'type':'resource','resource':{'uri':'ci://7/note','text':'All green'}}]}");

    assertThat(host.await(call).text())
        .isEqualTo("2 passed\n[Link to log: ci://7/log]\n[ci://7/note]\nAll green\n{\"passed\":2}");
  }

  @Test
  void structuredContentThatTheTextRepeatsIsGivenOnce() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_HTTP);

    Call call = host.call("ci_work", Map.of());
    server
        .nextCall()
        .answer(
            "{'structuredContent':{'a':1,'b':2},"
                + "'content':[{'type':'text','text':'{\\'b\\': 2, \\'a\\': 1}'}]}");

    assertThat(host.await(call).text()).isEqualTo("{\"b\": 2, \"a\": 1}");
  }

  @Test
  void nullsArriveWhereTheSchemaAllowsThem() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_HTTP);
    server.tools =
        List.of(
            "{'name':'work','inputSchema':{'required':['due'],'properties':{"
                + "'filter':{'type':'object'},'due':{'type':['string','null']},"
                + "'row':{'type':'array'},'limit':{'type':'integer'}}}}");
    String allowed = "{\"filter\":{\"owner\":null},\"due\":null,\"row\":[1,null]";

    host.call("ci_work", allowed + ",\"limit\":null}");

    assertThat(server.nextCall().json().at("/params/arguments")).hasToString(allowed + "}");
  }

  @Test
  void aBlockOfAnUnknownTypeIsNamed() throws Exception {
    ScriptedServer server = servers.add("ci", Link.MODERN_HTTP);

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answer("{'content':[{'type':'text','text':'ok'},{'type':'hologram'}]}");

    assertThat(host.await(call).text())
        .isEqualTo("ok\n[A block of the type hologram is left out.]");
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC_HTTP", "MODERN_HTTP"})
  void aPageThatTheUserMustVisitIsShown(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    String page = "{'mode':'url','message':'Sign in','url':'https://ci.invalid/login'}";

    Call call = host.call("ci_work", Map.of());
    Message request = server.nextCall();
    if (link.isModern()) {
      request.answer(
          "{'resultType':'input_required','inputRequests':"
              + "{'a':{'method':'elicitation/create','params':%s}}}".formatted(page));
    } else {
      request.send(
          "'id':%s,'error':{'code':-32042,'message':'No','data':{'elicitations':[%s]}}"
              .formatted(request.json().get("id"), page));
    }

    assertThat(host.await(call).isError()).isTrue();
    assertThat(host.await(call).text()).contains("Sign in", "https://ci.invalid/login");
  }

  @Test
  void aCallGoesOnWithTheStateThatTheServerReturns() throws Exception {
    ScriptedServer server = servers.add("ci", Link.MODERN_HTTP);

    Call call = host.call("ci_work", Map.of());
    server.nextCall().answer("{'resultType':'input_required','requestState':'half'}");
    Message second = server.nextCall();
    second.answerText(second.json().at("/params/requestState").asText());

    assertThat(host.await(call).text()).isEqualTo("half");
  }

  @Test
  void aToolThatRequiresATaskIsFollowedToItsResultOrCancelled() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_HTTP);
    server.tools =
        List.of("{'name':'work','inputSchema':{},'execution':{'taskSupport':'required'}}");

    Call call = host.call("ci_work", Map.of());
    Message request = server.nextCall();
    assertThat(request.json().at("/params/task").isObject()).isTrue();
    request.answer("{'task':{'taskId':'t1','status':'working','pollInterval':1}}");
    next(server, "tasks/get", "t1").answer("{'taskId':'t1','status':'completed'}");
    next(server, "tasks/result", "t1").answerText("done");
    assertThat(host.await(call).text()).isEqualTo("done");

    Call cancelled = host.call("ci_work", Map.of());
    server.nextCall().answer("{'task':{'taskId':'t2','status':'working','pollInterval':1}}");
    next(server, "tasks/get", "t2");
    cancelled.cancel();
    next(server, "tasks/cancel", "t2");
  }

  @Test
  void theTasksExtensionIsDeclaredToAServerThatRequiresIt() throws Exception {
    ScriptedServer server = servers.add("ci", Link.MODERN_HTTP);
    String tasks = "io.modelcontextprotocol/tasks";

    Call call = host.call("ci_work", Map.of());
    Message refused = server.nextCall();
    refused.send(
        "'id':%s,'error':{'code':-32021,'message':'No','data':{'requiredCapabilities':{'extensions':{'%s':{}}}}}"
            .formatted(refused.json().get("id"), tasks));
    Message request = server.nextCall();
    assertThat(request.line()).contains(tasks);
    request.answer("{'resultType':'task','taskId':'t1','status':'working','pollIntervalMs':1}");
    next(server, "tasks/get", "t1")
        .answer("{'status':'completed','result':{'content':[{'type':'text','text':'done'}]}}");

    assertThat(host.await(call).text()).isEqualTo("done");
  }

  @ParameterizedTest
  @EnumSource
  void anErrorWithoutAnIdFailsTheLatestCall(Link link) throws Exception {
    ScriptedServer server = servers.add("ci", link);
    Call earlier = host.call("ci_work", Map.of());
    Message earlierRequest = server.nextCall();

    Call call = host.call("ci_work", Map.of());
    server.nextCall().send("'id':null,'error':{'code':-32700,'message':'Parse error'}");

    assertThat(host.await(call).text()).contains("-32700: Parse error");
    earlierRequest.answerText("done");
    assertThat(host.await(earlier).text()).isEqualTo("done");
  }

  @Test
  void anErrorWithoutAnIdLeavesNoCallHangingIfItWasAnEarlierOnes() throws Exception {
    ScriptedServer server = servers.add("ci", Link.CLASSIC_STDIO);
    Call unreadable = host.call("ci_work", Map.of());
    Message first = server.nextCall();
    host.call("ci_work", Map.of());
    Message second = server.nextCall();

    first.send("'id':null,'error':{'code':-32700,'message':'Parse error'}");
    second.answerText("fine");

    assertThat(host.await(unreadable).text()).contains("Parse error");
  }

  private static Message next(ScriptedServer server, String method, String task) throws Exception {
    Message request = server.nextCall();
    assertThat(request.json().get("method").asText()).isEqualTo(method);
    assertThat(request.json().at("/params/taskId").asText()).isEqualTo(task);
    return request;
  }

  private static Optional<Progress> progressOf(Call call) {
    return call.job().orElseThrow().progress();
  }

  private static boolean hasReceived(ScriptedServer server, String text) {
    return server.received.stream().anyMatch(message -> message.line().contains(text));
  }
}
