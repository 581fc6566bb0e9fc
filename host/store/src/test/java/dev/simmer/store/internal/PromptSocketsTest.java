package dev.simmer.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class PromptSocketsTest {
  @Test
  void theShortestReadTakesOnlyWhatHasArrivedAndOthersStillSeeTheEnd() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket socket = new PromptSockets().createSocket()) {
      socket.connect(server.getLocalSocketAddress());
      InputStream in = socket.getInputStream();
      socket.setSoTimeout(1);
      try (Socket peer = server.accept()) {
        assertThatThrownBy(() -> in.read(new byte[4]))
            .isInstanceOf(SocketTimeoutException.class)
            .hasMessage("Nothing has arrived");

        peer.getOutputStream().write(7);
        await().until(() -> in.available() > 0);
        assertThat(in.readNBytes(1)).containsExactly(7);
      }

      socket.setSoTimeout(60_000);
      assertThat(in.read(new byte[4])).isEqualTo(-1);
    }
  }
}
