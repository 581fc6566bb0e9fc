package dev.simmer.store;

import static dev.simmer.store.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "postgres://me:hunter2@SERVER/agents",
        "postgresql://SERVER/agents?password=hunter2",
        "jdbc:postgres://SERVER/agents?password=hunter2",
        "jdbc:postgresql://me:hunter2@SERVER/agents",
        "jdbc:postgresql://me:a/b?hunter2@SERVER/agents",
        "jdbc:postgresql://SERVER?password=hunter2",
        "jdbc:postgresql://SERVER/agents;password=hunter2",
        "jdbc:postgresql://SERVER/agents&password=hunter2",
        "jdbc:postgresql://SERVER/agents?user=me;password=hunter2",
        "jdbc:postgresql://SERVER/agents?user=me?Password=hunter2",
        "jdbc:postgresql://SERVER,127.0.0.1:99999/agents?password=hunter2",
        "jdbc:mysql://SERVER/agents?password=hunter2",
        "host=SERVER password=hunter2",
        "jdbc:sqlite::memory:",
        "jdbc:sqlite:"
      })
  void whatIsNotUnderstoodIsNotQuoted(String location) throws IOException {
    try (Socket deaf = deafSocket()) {
      assertRefused(
          () -> JdbcStore.open(location.replace("SERVER", "127.0.0.1:" + deaf.getLocalPort())),
          "must be the path of a file, or a URL like");
    }
  }

  @Test
  void aServerThatIsDownIsNamedWithoutItsOptions() throws IOException {
    try (Socket deaf = deafSocket()) {
      String address = "postgresql://127.0.0.1:" + deaf.getLocalPort() + "/agents";

      assertRefused(
          () -> JdbcStore.open(" JDBC:" + address + "?user=me&password=hunter2\r\n"),
          "jdbc:" + address + " is unreachable",
          "refused");
      assertRefused(() -> JdbcStore.open("jdbc:" + address + "?password=%hunter2"), "%25");
    }
  }

  @Test
  void aServerThatNeverAnswersIsGivenUp() throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String url =
          "jdbc:postgresql://127.0.0.1:%d/agents?password=hunter2&sslmode=disable"
              .formatted(mute.getLocalPort());
      Timeouts hasty =
          new Timeouts(
              Duration.ofMillis(500),
              Duration.ZERO,
              Duration.ZERO,
              Duration.ofMinutes(1),
              Place.HEARTBEAT);

      assertRefused(
          () -> JdbcStore.builder(url).timeouts(hasty).open(), "is unreachable", "timed out");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"//db/agents", "//a:5432,b.example:5433/agents", "//[::1]:5432/", "x"})
  void theDriversFormsAreUnderstood(String address) {
    // Parsing connects to nothing.
    Backend backend =
        Location.parse("jdbc:postgresql:" + address + "?ssl").apply(Timeouts.STANDARD);

    assertThat(backend.name()).isEqualTo("jdbc:postgresql:" + address);
  }

  /** Keeps a port to itself, and accepts nothing on it. */
  private static Socket deafSocket() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }
}
