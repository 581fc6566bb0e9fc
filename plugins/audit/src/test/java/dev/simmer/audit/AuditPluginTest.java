package dev.simmer.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.simmer.host.Call;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ToolCall;
import dev.simmer.sdk.ToolHook;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import dev.simmer.testkit.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AuditPluginTest {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final String SECRET = "hun\"ter\\2";
  private static final ToolHook ASKS_ALWAYS =
      new ToolHook() {
        @Override
        public Optional<String> question(ToolCall call) {
          return Optional.of("Sure?");
        }
      };

  record Work(Optional<String> text, Optional<List<String>> list, Optional<Integer> seconds) {}

  private final ToolPlugin tools =
      registry -> {
        registry.maskSecret(SECRET);
        registry.maskSecret("8675309123");
        registry.addTool(
            ToolSpec.of("work", "Works.", Work.class),
            (work, job) -> {
              job.println("private output");
              if (work.seconds().isPresent()) {
                job.sleep(Duration.ofSeconds(work.seconds().get()));
              }
              return ToolResult.of("").withExitCode(3);
            });
      };

  @TempDir Path directory;
  @RegisterExtension final TestHost host = TestHost.of(new AuditPlugin(), tools);
  private Path file;

  @BeforeEach
  void configure() {
    file = directory.resolve("trail/audit.jsonl");
    host.setting("audit.file", file.toString());
  }

  @Test
  void asksASandboxToHideTheTrail() {
    assertThat(host.session().extensionContext().privatePaths()).contains(file);
  }

  @Test
  void recordsWhoCalledAndWhoDecided() throws IOException {
    host.plugin(registry -> registry.addHook(ASKS_ALWAYS));
    host.mainSession(session -> session.attribute(Attribute.USER, "alice"));

    Call approved = host.session().newCall("work").id("toolu_1").start();
    host.awaitApproval().approve("bob\n" + SECRET);
    host.await(approved);
    Call refused = host.session().newCall("work").attribute(Attribute.USER, "carol").start();
    host.awaitApproval().refuse("bob", "Not today.");
    host.await(refused);
    Call ignored = host.call("work", Map.of());
    host.awaitApproval();
    host.advance(Duration.ofHours(1));
    host.await(ignored);

    List<String> told = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      ObjectNode fields = (ObjectNode) JSON.readTree(line);
      told.add(fields.retain("event", "user", "callId", "approved", "by", "reason").toString());
    }
    assertThat(String.join("\n", told).replace("\"", ""))
        .isEqualTo(
            """
            {event:call,user:alice,callId:toolu_1}
            {event:decision,user:alice,callId:toolu_1,approved:true,by:bob\\n[masked]}
            {event:ending,user:alice,callId:toolu_1}
            {event:call,user:carol}
            {event:decision,user:carol,approved:false,by:bob,reason:It was refused by bob: Not today.}
            {event:ending,user:carol}
            {event:call,user:alice}
            {event:decision,user:alice,approved:false,reason:Nobody approved it in time (approval.timeoutSeconds).}
            {event:ending,user:alice}""");
  }

  @Test
  void recordsACallItsHandOffAndItsEnding() throws IOException {
    host.ttlSeconds(60);
    Call call = host.call("work", Map.of("seconds", 100));
    host.advance(Duration.ofSeconds(30));
    host.await(call);
    host.advance(Duration.ofSeconds(70));
    host.awaitEvent();

    assertThat(Files.readString(file).replaceAll("\"time\":\"\\d{4}-[-\\dT:]+\\.\\d{3}Z\"", "TIME"))
        .isEqualTo(
            """
            {TIME,"event":"call",WHO,"directory":"DIR","arguments":{"seconds":100}}
            {TIME,"event":"hand_off",WHO,"job":"JOB","elapsedMs":30000}
            {TIME,"event":"ending",WHO,"job":"JOB","elapsedMs":100000,"status":"exited","exitCode":3,"error":false}
            """
                .replace("JOB", call.job().orElseThrow().id())
                .replace(
                    "WHO",
                    "\"pid\":%s,\"session\":\"%s\",\"call\":1,\"tool\":\"work\""
                        .formatted(ProcessHandle.current().pid(), host.session().id()))
                .replace("DIR", host.directory().toString()));
  }

  @Test
  void recordsARefusalWithItsReason() throws IOException {
    ToolResult refusal = host.run("work", Map.of("seconds", "soon"));

    JsonNode line = lines().get(0);
    assertThat(lines()).hasSize(1);
    assertThat(line.fieldNames())
        .toIterable()
        .containsExactly(
            "time", "event", "pid", "session", "call", "tool", "directory", "arguments", "reason");
    assertThat(line.path("event").asText()).isEqualTo("refusal");
    assertThat(line.path("reason").asText()).isEqualTo(refusal.text());
  }

  @Test
  void recordsTheEndingOfAJobThatTheClosingHostStops() throws IOException {
    host.call("work", Map.of("seconds", 100));
    host.close();

    assertThat(lines())
        .extracting(line -> line.path("status").asText())
        .containsExactly("", "killed");
  }

  @Test
  void anyTextStaysInsideItsLine() throws IOException {
    String text = "\"}\n{\"event\":\"forged\"}\r\0\033[2J\u0085\u2028\u202e\\ größe 😀 ";
    host.run("work", Map.of("text", text + "\ud83d"));

    assertThat(lines()).hasSize(2);
    assertThat(lines().get(0).at("/arguments/text").asText()).isEqualTo(text + "?");
    assertThat(Files.readString(file)).matches("[ -~\\n]+");
  }

  @Test
  void secretsAreMaskedWhereverTheyStand() throws IOException {
    host.run("work", Map.of("text", "a " + SECRET, "list", List.of(SECRET)));
    host.run("work", Map.of(SECRET, Map.of("pin", 8675309123L)));
    host.run("work", Map.of("seconds", SECRET));
    host.run("work", Map.of("seconds", "x".repeat(30) + SECRET + "x".repeat(300)));
    host.run(SECRET, Map.of());

    assertThat(lines().get(0).path("arguments"))
        .isEqualTo(JSON.readTree("{\"text\":\"a [masked]\",\"list\":[\"[masked]\"]}"));
    assertThat(Files.readString(file)).doesNotContain("hun", "8675309123");
  }

  @Test
  void theFileIsPrivateAlsoAfterItWasRotated() throws IOException {
    host.run("work", Map.of());
    Files.move(file, directory.resolve("old.jsonl"));
    host.run("work", Map.of());

    assertThat(lines()).extracting(line -> line.path("call").asInt()).containsExactly(2, 2);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())))
        .isEqualTo("rwx------");
  }

  @Test
  void hostsThatShareAFileKeepEachOthersLinesWhole() throws IOException {
    Map<String, String> arguments = Map.of("text", "x".repeat(20_000));
    try (TestHost other =
        TestHost.of(new AuditPlugin(), tools).setting("audit.file", file.toString())) {
      List<Call> calls = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        calls.add(host.call("work", arguments));
        calls.add(other.call("work", arguments));
      }
      calls.forEach(host::await);
    }

    assertThat(lines()).hasSize(200);
  }

  @Test
  void aTildeIsTheHomeDirectory() {
    host.variable("HOME", directory.toString()).setting("audit.file", "~/audit.jsonl");
    host.run("work", Map.of());

    assertThat(directory.resolve("audit.jsonl")).isNotEmptyFile();
  }

  @Test
  void aFileThatCannotBeWrittenStopsStartUp() throws IOException {
    Files.createFile(file.getParent());

    assertThatThrownBy(host::session)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("audit.file", "cannot be written", "Not a directory");
  }

  @Test
  void aQuestionThatMovesToAnotherHostIsAHandOverAndNoRefusal() throws IOException {
    host.plugin(registry -> registry.addHook(ASKS_ALWAYS)).restartable().ttlSeconds(300);
    host.call("work", Map.of());
    host.awaitApproval();
    host.advance(Duration.ofMinutes(10));

    host.restart();
    host.awaitApproval().approve("bob");
    host.awaitEvent();

    assertThat(lines())
        .extracting(line -> line.path("event").asText())
        .containsSubsequence("call", "hand_over", "call", "decision", "ending")
        .containsOnlyOnce("decision", "ending");
    assertThat(file).content().doesNotContain("\"approved\":false");
  }

  @Test
  void aTrailThatFailsLaterCostsNoResultAndResumes() throws IOException {
    host.session();
    Files.delete(file);
    Files.createDirectory(file);
    assertThat(host.run("work", Map.of()).exitCode()).hasValue(3);

    Files.delete(file);
    host.run("work", Map.of());
    assertThat(lines()).extracting(line -> line.path("call").asInt()).containsExactly(2, 2);
  }

  @Test
  void writesNothingUntilConfigured() {
    try (TestHost plain =
        TestHost.of(new AuditPlugin(), tools).variable("HOME", directory.toString())) {
      assertThat(plain.run("work", Map.of()).isError()).isFalse();
      assertThat(plain.directory()).isEmptyDirectory();
      assertThat(directory).isEmptyDirectory();
    }
  }

  private List<JsonNode> lines() throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      lines.add(JSON.readTree(line));
    }
    return lines;
  }
}
