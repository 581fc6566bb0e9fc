package dev.simmer.mcp.internal.http;

import static jakarta.servlet.http.HttpServletResponse.SC_BAD_REQUEST;
import static jakarta.servlet.http.HttpServletResponse.SC_FORBIDDEN;
import static jakarta.servlet.http.HttpServletResponse.SC_METHOD_NOT_ALLOWED;
import static jakarta.servlet.http.HttpServletResponse.SC_UNAUTHORIZED;

import dev.simmer.host.Host;
import dev.simmer.mcp.internal.transport.Incoming;
import dev.simmer.mcp.internal.transport.MessageReader;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Admits each HTTP request, and passes it to the SDK's servlet for its era of the protocol. Each of
 * those refuses the other's clients.
 */
public final class HttpService {
  private static final String CLIENT_ID = "Mcp-Session-Id";

  private final Host host;
  private final Origins origins;
  private final Users users;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();

  public HttpService(Host host, HttpOptions options) {
    this.host = host;
    origins = options.origins();
    users = new Users(host, options);
    host.ignoreMail(UserSessions::isOfAnyUser);
  }

  public void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Visit visit;
    try {
      visit = users.admit(userOf(request), request, response);
    } catch (RefusalException refusal) {
      refusal.send(response, null);
      return;
    }
    try (visit) {
      route(visit);
    } catch (RefusalException refusal) {
      refusal.send(response, visit.requestId);
    }
  }

  public void closeSessionsOf(String user) {
    users.sessionsOf(user).ifPresent(UserSessions::closeAll);
  }

  public void close() {
    closing.complete(true);
    users.close();
  }

  private String userOf(HttpServletRequest request) {
    if (!origins.allow(request.getHeader("Origin"), request.getHeader("Host"))) {
      throw new RefusalException(SC_FORBIDDEN, "A page with this Origin may not call the server.");
    }
    Principal user = request.getUserPrincipal();
    if (user == null || user.getName() == null || user.getName().isEmpty()) {
      throw new RefusalException(
          SC_UNAUTHORIZED, "The header Authorization is missing, or its token is wrong.");
    }
    return user.getName();
  }

  private void route(Visit visit) throws IOException, ServletException {
    String method = visit.request.getMethod();
    String clientId = visit.request.getHeader(CLIENT_ID);
    if (method.equals("POST")) {
      ReadRequest request = ReadRequest.read(visit.request, host.maxMessageBytes());
      Incoming message = MessageReader.parse(request.body());
      if (message instanceof Incoming.Invalid invalid) {
        RefusalException.send(visit.response, SC_BAD_REQUEST, invalid.error());
      } else if (message == null || message instanceof Incoming.Batch) {
        throw new RefusalException(SC_BAD_REQUEST, "Post one JSON-RPC message in each request.");
      } else {
        post(visit, request, message);
      }
    } else if (method.equals("DELETE") && clientId != null) {
      ClassicClient.find(visit.sessions, clientId).end(visit);
    } else {
      // A GET would open a stream for messages that belong to no request, and there are none.
      throw new RefusalException(SC_METHOD_NOT_ALLOWED, "Post MCP's messages to this URL.");
    }
  }

  private void post(Visit visit, ReadRequest request, Incoming message)
      throws IOException, ServletException {
    JSONRPCRequest asked = message instanceof Incoming.Request known ? known.request() : null;
    visit.requestId = asked == null ? null : asked.id();
    Object meta = asked == null ? null : field(asked.params(), "_meta");
    boolean modern = field(meta, MetaKeys.PROTOCOL_VERSION) != null;
    String clientId = request.getHeader(CLIENT_ID);
    Optional<String> name =
        Optional.ofNullable(request.getParameter("session")).filter(given -> !given.isBlank());

    if (!modern && asked != null && asked.method().equals("initialize")) {
      HostedSession session = name.map(visit.sessions::named).orElseGet(visit.sessions::unnamed);
      ClassicClient.open(visit, session, request, asked);
    } else if (!modern && clientId != null) {
      ClassicClient.find(visit.sessions, clientId).serve(visit, request, message);
    } else if (!modern && asked != null && request.getHeader("Mcp-Method") == null) {
      throw new RefusalException(
          SC_BAD_REQUEST, "Send initialize first, and then the Mcp-Session-Id that it returns.");
    } else {
      // The modern protocol has no sessions, so by default an application's requests share one.
      String application = String.valueOf(field(field(meta, MetaKeys.CLIENT_INFO), "name"));
      new ModernExchange(
              visit, () -> visit.sessions.named(name.orElse(application)), closing, host.clock())
          .serve(request);
    }
  }

  private static @Nullable Object field(@Nullable Object object, String name) {
    return object instanceof Map<?, ?> fields ? fields.get(name) : null;
  }
}
