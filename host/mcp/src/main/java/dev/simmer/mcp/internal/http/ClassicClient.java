package dev.simmer.mcp.internal.http;

import static jakarta.servlet.http.HttpServletResponse.SC_NOT_FOUND;
import static jakarta.servlet.http.HttpServletResponse.SC_OK;

import dev.simmer.mcp.internal.protocol.Connection;
import dev.simmer.mcp.internal.transport.Incoming;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.util.UUID;

/** A client that has opened with {@code initialize}, and names itself in {@code Mcp-Session-Id}. */
record ClassicClient(String id, HostedSession session, Connection connection, HttpServlet servlet) {
  /** Answers {@code initialize}. */
  static void open(Visit visit, HostedSession session, ReadRequest request, JSONRPCRequest opening)
      throws IOException, ServletException {
    boolean opened = false;
    try {
      String id = session.id() + "." + UUID.randomUUID();
      Connection connection = session.use(visit, /* toCall= */ false).connect();
      HttpServlet servlet = ClassicTransport.servlet(id, connection, connection.open(opening));
      ClassicClient client = new ClassicClient(id, session, connection, servlet);
      session.classicClients().add(client);
      servlet.service(request, visit.response);
      opened = visit.response.getStatus() == SC_OK;
    } finally {
      if (!opened && !session.isNamed()) {
        visit.sessions.close(session);
      }
    }
  }

  /** Another user's client is not found, just as if it had expired. */
  static ClassicClient find(UserSessions sessions, String id) {
    return sessions
        .find(id.substring(0, Math.max(0, id.lastIndexOf('.'))))
        .flatMap(session -> session.classicClients().find(id))
        .orElseThrow(
            () ->
                new RefusalException(
                    SC_NOT_FOUND, "This Mcp-Session-Id is unknown here. Send initialize again."));
  }

  void serve(Visit visit, ReadRequest request, Incoming message)
      throws IOException, ServletException {
    if (message instanceof Incoming.Request asked
        && asked.request().method().equals("tools/call")) {
      visit.countAsCall();
      var unused = session.use(visit, /* toCall= */ true);
    }
    request.setAttribute(ClassicTransport.MESSAGE, message);
    servlet.service(request, visit.response);
  }

  /** Answers {@code DELETE}. A session without a name ends with its only client. */
  void end(Visit visit) {
    session.classicClients().remove(this);
    abandon();
    if (!session.isNamed()) {
      visit.sessions.close(session);
    }
  }

  void abandon() {
    connection.abandon();
  }
}
