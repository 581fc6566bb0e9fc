package dev.simmer.mcp.internal.protocol;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.transport.MessageReader;
import dev.simmer.mcp.internal.transport.MessageWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** Serves one client on a pair of streams. */
public record StreamService(SessionServer.Options options) {
  /**
   * How long calls may go on after the end of input. It lets a quick call finish when a script
   * pipes in one request and closes the pipe.
   */
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);

  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

  /** Serves the client until {@code in} ends. */
  public void serve(Host host, Session session, Wakes wakes, InputStream in, OutputStream out)
      throws IOException {
    SessionServer server =
        new SessionServer(host, session, wakes, action -> action.accept(session), options);
    Connection connection = server.connect();
    try {
      connection.serve(new MessageReader(in, host.maxMessageBytes()), new MessageWriter(out));
      server.stopWaitingForClient();
      connection.awaitReplies(TIME_TO_FINISH);
      server.abortCalls();
      connection.awaitReplies(TIME_TO_STOP);
    } finally {
      connection.abandon();
      server.tasks().abandon();
    }
  }
}
