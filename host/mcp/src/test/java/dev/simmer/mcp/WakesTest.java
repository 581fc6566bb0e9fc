package dev.simmer.mcp;

import static dev.simmer.mcp.Client.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.simmer.host.config.Configuration;
import dev.simmer.ttl.Model;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server's side of {@code simmer await}, with a socket in place of that command. */
@Timeout(120)
class WakesTest extends ServedSession {
  @TempDir Path home;

  private volatile boolean keepWarm;

  @Override
  McpEndpoint.Builder endpoint() {
    return McpEndpoint.builder().serveAwait(home.resolve("servers/host"), true).keepWarm(keepWarm);
  }

  @Test
  void aHandedOffJobHoldsAWaiterAndItsEndingComesOnce() throws Exception {
    client.declare(Client.TASKS);
    assertThat(echo("nothing is owed")).isEqualTo("nothing is owed");
    assertThat(registration()).isEmpty();
    assertThat(handOff()).contains("You will be woken");
    assertThat(registration().get(0)).isEqualTo("held");

    try (SocketChannel waiter = connect('h')) {
      advance(30);
      assertThat(read(waiter)).contains("not a message from the user", "<tool-output", "AFTER");
      waiter.write(ByteBuffer.allocate(1));
    }

    awaitNothingOwed();
    assertThat(echo("next")).isEqualTo("next");
  }

  @Test
  void anEndingThatAWaiterDidNotConfirmIsOfferedAgain() throws Exception {
    handOff();
    advance(30);

    try (SocketChannel killed = connect('h')) {
      assertThat(read(killed)).contains("AFTER");
    }

    try (SocketChannel next = connect('h')) {
      assertThat(read(next)).contains("AFTER");
    }
  }

  @Test
  void anEndingThatAReplyCarriedIsNoLongerOwed() throws Exception {
    handOff();
    advance(30);

    assertThat(echo("next")).contains("AFTER");

    awaitNothingOwed();
  }

  @Test
  void aBackgroundJobHoldsNoHookButWakesAWaiterForAll() throws Exception {
    assertThat(text(client.resultOf(start("serve", 80).requestId())))
        .contains("may not wake you")
        .doesNotContain("will be woken", "end your turn");
    assertThat(registration().get(0)).isEqualTo("all");

    try (SocketChannel hook = connect('h')) {
      assertThat(read(hook)).isEmpty();
    }
    try (SocketChannel waiter = connect('a')) {
      advance(80);
      assertThat(read(waiter)).contains("AFTER");
    }
  }

  @Test
  void aBackgroundJobThatTheModelHasWaitedForHoldsAHook() throws Exception {
    client.resultOf(start("serve", 9999).requestId());
    int wait = client.startCall("jobs", Map.of("action", "wait"));
    await()
        .atMost(Client.HANG_GUARD)
        .until(
            () -> {
              advance(10);
              return !client.unread().isEmpty();
            });

    assertThat(text(client.resultOf(wait))).contains("You will be woken");
    assertThat(registration().get(0)).isEqualTo("held");
  }

  @Test
  void stoppingTheJobReleasesTheWaiter() throws Exception {
    handOff();
    try (SocketChannel waiter = connect('h')) {
      session.extensionContext().job("work_1").stop();

      assertThat(read(waiter)).isEmpty();
    }
  }

  @Test
  void onlyThisUserCanReachTheServerAndNothingIsLeftOfIt() throws Exception {
    handOff();
    Path sockets = Path.of(registration().get(1)).getParent();

    for (Path directory : List.of(sockets, home.resolve("servers"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
          .isEqualTo("rwx------");
    }
    client.hangUp();
    assertThat(sockets).doesNotExist();
    assertThat(home.resolve("servers")).isEmptyDirectory();
  }

  @Test
  void keepingWarmWakesTheModelWithOneLineAtEachDeadline() throws Exception {
    handOffALongJob("claude-code", true);

    for (int refresh = 1; refresh <= 4; refresh++) {
      try (SocketChannel waiter = connect('h')) {
        awaitTurnsEnd();
        advance(269);
        assertThat(session.ledger().refreshes()).isEqualTo(refresh - 1);
        advance(1);
        assertThat(read(waiter)).hasLineCount(1).contains("end your turn");
      }
    }

    // Claude Code allows eight wakes in a row, and half are kept for real news.
    try (SocketChannel waiter = connect('h')) {
      awaitTurnsEnd();
      advance(1000);
      assertThat(read(waiter)).contains("AFTER");
    }
  }

  @ParameterizedTest
  @CsvSource({"claude-code, false", "pi, true"})
  void nothingIsKeptWarmUnaskedNorForAClientThatDoesItItself(String name, boolean asked)
      throws Exception {
    handOffALongJob(name, asked);

    try (SocketChannel waiter = connect('h')) {
      awaitTurnsEnd();
      advance(1950);
      assertThat(read(waiter)).contains("AFTER");
    }
    assertThat(session.ledger().requests()).isZero();
  }

  @Test
  void aModelThatIsAtWorkIsNotWoken() throws Exception {
    handOffALongJob("claude-code", true);
    advance(900);

    assertThat(session.ledger().refreshes()).isZero();
  }

  private void handOffALongJob(String clientName, boolean warm) throws Exception {
    everyMessageWasExpected();
    keepWarm = warm;
    serve(Configuration.builder().environment(Map.of()));
    session.selectModel(Model.of("anthropic", "claude-sonnet-4-5"));
    client.introduceAs(clientName);
    client.open("2025-11-25");
    Running call = start("work", 2000);
    advance(50);
    client.resultOf(call.requestId());
  }

  /** The server has taken the waiter once one of its threads sleeps between looks for news. */
  private static void awaitTurnsEnd() {
    await()
        .atMost(Client.HANG_GUARD)
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(
                        thread ->
                            thread.getName().equals("simmer-await")
                                && thread.getState() == Thread.State.TIMED_WAITING));
  }

  private String handOff() throws Exception {
    Running call = start("work", 80);
    advance(50);
    return text(client.resultOf(call.requestId()));
  }

  private void awaitNothingOwed() {
    await()
        .atMost(Client.HANG_GUARD)
        .until(
            () -> {
              advance(1);
              return registration().isEmpty();
            });
  }

  @Test
  void escapeInGeminiStopsItsCallAndLosesNoEnding() throws Exception {
    handOff();
    Path transcript = Files.createFile(home.resolve("chat.jsonl"));
    ProcessHandle self = ProcessHandle.current();
    Files.writeString(
        home.resolve("servers/host+hook." + self.parent().orElseThrow().pid() + "." + self.pid()),
        Client.JSON.writeValueAsString(Map.of("transcript_path", transcript.toString())));
    Instant before = clock.instant().minusSeconds(1);
    Running call = start("work", 600);
    advance(30);

    Files.writeString(transcript, recorded("mcp_simmer_work", "cancelled", before), APPEND);
    Files.writeString(transcript, recorded("read_file", "cancelled", clock.instant()), APPEND);
    Files.writeString(transcript, recorded("mcp_simmer_work", "success", clock.instant()), APPEND);
    advance(1);
    String escape = recorded("mcp_simmer_work", "cancelled", clock.instant());
    Files.writeString(transcript, escape.substring(0, 30), APPEND);
    advance(1);
    assertThat(call.job().isStopping()).isFalse();

    Files.writeString(transcript, escape.substring(30), APPEND);
    advance(1);
    assertThat(text(client.resultOf(call.requestId()))).isEqualTo("Cancelled.");
    assertThat(call.job().isStopping()).isTrue();
    assertThat(echo("next")).contains("AFTER");
  }

  private static String recorded(String tool, String status, Instant time) {
    return "{\"toolCalls\":[{\"name\":\"%s\",\"status\":\"%s\",\"timestamp\":\"%s\"}]}\n"
        .formatted(tool, status, time);
  }

  private List<String> registration() throws IOException {
    ProcessHandle self = ProcessHandle.current();
    return Files.readAllLines(
        home.resolve("servers/host." + self.parent().orElseThrow().pid() + "." + self.pid()));
  }

  private SocketChannel connect(char scope) throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(registration().get(1)));
    channel.write(ByteBuffer.wrap(new byte[] {(byte) scope}));
    return channel;
  }

  private static String read(SocketChannel channel) throws IOException {
    return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
  }
}
