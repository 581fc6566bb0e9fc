package dev.simmer.mcp;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.http.HttpOptions;
import dev.simmer.mcp.internal.http.HttpService;
import dev.simmer.mcp.internal.http.Origins;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Serves a host's tools over MCP's Streamable HTTP, to clients of both eras of the protocol. Each
 * user has sessions and tasks of their own. A request's user is its {@linkplain
 * HttpServletRequest#getUserPrincipal() principal}, and a request without one is answered with 401.
 * Register the servlet with support for asynchronous requests, and close it before its host.
 *
 * @since 0.3.0
 */
public final class McpServlet extends HttpServlet implements AutoCloseable {
  private static final long serialVersionUID = 1;

  private final transient HttpService service;

  private McpServlet(HttpService service) {
    this.service = service;
  }

  /** Starts to describe a servlet. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    service.serve(request, response);
  }

  /**
   * Ends a user's sessions on this host, and stops their jobs here. A later request of the user's
   * opens a new one.
   */
  public void closeSessionsOf(String user) {
    service.closeSessionsOf(user);
  }

  /**
   * Refuses further requests, ends the open ones, and gives up the sessions. Call {@link
   * Host#drain} first, so that open calls are handed off instead of being aborted.
   */
  @Override
  public void close() {
    service.close();
  }

  /** The options of a servlet. Its limits hold for each user on each host. Not thread-safe. */
  public static final class Builder {
    private BiConsumer<String, Session.Builder> customizer = (user, session) -> {};
    private Optional<Duration> callLimit = Optional.empty();
    private Origins origins = Origins.of(List.of());
    private int sessions = 100;
    private int calls = 50;
    private int requestsPerSecond = 200;

    private Builder() {}

    /** Sets what adjusts each session, given its user's name. It cannot set the session's id. */
    public Builder customizer(BiConsumer<String, Session.Builder> customizer) {
      this.customizer = requireNonNull(customizer);
      return this;
    }

    /** Sets the longest that a call blocks. By default that is 50 s, or less if a client needs. */
    public Builder callLimit(Duration limit) {
      checkArgument(limit.compareTo(Duration.ZERO) > 0, "the call limit must be positive");
      callLimit = Optional.of(limit);
      return this;
    }

    /**
     * Sets the origins of the web pages that may call. A request from any other gets 403.
     *
     * @throws IllegalArgumentException if one is not an origin, such as {@code https://example.com}
     */
    public Builder origins(Collection<String> allowed) {
      origins = Origins.of(allowed);
      return this;
    }

    /** Sets how many sessions a user may have. The default is 100. */
    public Builder sessions(int most) {
      sessions = positive(most, "sessions");
      return this;
    }

    /**
     * Sets how many calls a user may have open, each of which takes a thread. The default is 50.
     */
    public Builder calls(int most) {
      calls = positive(most, "calls");
      return this;
    }

    /** Sets how many requests a user may send in one second. The default is 200. */
    public Builder requestsPerSecond(int most) {
      requestsPerSecond = positive(most, "requests a second");
      return this;
    }

    /** Returns a servlet that serves this host's tools. */
    public McpServlet build(Host host) {
      return new McpServlet(
          new HttpService(
              host,
              new HttpOptions(customizer, callLimit, origins, sessions, calls, requestsPerSecond)));
    }

    private static int positive(int limit, String what) {
      checkArgument(limit > 0, "the limit on %s must be positive, not %s", what, limit);
      return limit;
    }
  }
}
