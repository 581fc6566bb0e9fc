package dev.simmer.mcp;

import static java.util.Objects.requireNonNull;

import dev.simmer.host.Approval;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.mcp.internal.companion.Wakes;
import dev.simmer.mcp.internal.messages.ToolRequest;
import dev.simmer.mcp.internal.protocol.SessionServer;
import dev.simmer.mcp.internal.protocol.StreamService;
import dev.simmer.mcp.internal.protocol.UnaskedApprovals;
import dev.simmer.sdk.Attribute;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves a session's tools over the Model Context Protocol: to clients of protocol 2026-07-28, with
 * the tasks extension, and to those that open with {@code initialize}.
 *
 * <pre>{@code
 * try (Session session = host.newSession().callLimit(Duration.ofSeconds(50)).open()) {
 *   McpEndpoint.serve(host, session, System.in, System.out);
 * }
 * }</pre>
 */
public final class McpEndpoint {
  /**
   * The {@code _meta} of the request that made a call, as a map.
   *
   * @since 0.3.0
   */
  public static final Attribute<Object> REQUEST_META = ToolRequest.META;

  /**
   * The file in which {@code simmer await --before-call} has left its input for a call.
   *
   * @since 0.3.0
   */
  public static final Attribute<Path> HOOK_INPUT = Wakes.HOOK_INPUT;

  private McpEndpoint() {}

  /**
   * Serves one client, with one message on each line, until {@code in} ends. Calls that are still
   * in flight a second later are aborted. It closes nothing: close the session to stop handed-off
   * jobs.
   *
   * <p>Give the session a {@linkplain Session.Builder#callLimit call limit} under the client's
   * timeout, and no wake handler. Nothing else may write to {@code out}. If the client supports
   * elicitation, its user is asked for approvals in place of the session's own handler.
   *
   * @param host the host that opened {@code session}
   * @throws IOException if {@code in} cannot be read
   */
  public static void serve(Host host, Session session, InputStream in, OutputStream out)
      throws IOException {
    builder().serve(host, session, in, out);
  }

  /**
   * Starts to describe an endpoint that adapts to its client.
   *
   * @since 0.2.0
   */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * The options of an endpoint, which are all off at first. Not thread-safe.
   *
   * @since 0.2.0
   */
  public static final class Builder {
    private final UnaskedApprovals unasked = new UnaskedApprovals();
    private final List<String> experimental = new ArrayList<>();
    private boolean fitCallLimit;
    private boolean followRoots;
    private boolean companion;
    private boolean keepWarm;
    private @Nullable Path awaitPrefix;

    private Builder() {}

    /** Replaces the session's call limit if the client is a coding agent whose needs are known. */
    public Builder fitCallLimit(boolean fit) {
      fitCallLimit = fit;
      return this;
    }

    /**
     * Moves the session to the client's first root, unless its directory is in one of the roots.
     */
    public Builder followRoots(boolean follow) {
      followRoots = follow;
      return this;
    }

    /**
     * Declares an experimental capability. A client may then say more in {@link #REQUEST_META}.
     *
     * @since 0.3.0
     */
    public Builder experimentalCapability(String name) {
      experimental.add(requireNonNull(name));
      return this;
    }

    /**
     * Lets {@code simmer await} fetch the session's events.
     *
     * @param prefix how the path of this process's registration begins
     * @param companion whether the client is known to run {@code simmer await} after each turn. The
     *     model is then promised wakes, no tasks are offered, and the session is of no use for
     *     other wakes afterwards
     */
    public Builder serveAwait(Path prefix, boolean companion) {
      awaitPrefix = requireNonNull(prefix);
      this.companion = companion;
      return this;
    }

    /**
     * Has the {@linkplain #serveAwait companion} renew the prompt cache while the model waits for a
     * job, by waking it with one line whenever the host's refresh policy agrees. The session needs
     * a model whose prices are known. A client that renews its own cache is never woken for this.
     *
     * @since 0.3.0
     */
    public Builder keepWarm(boolean keep) {
      keepWarm = keep;
      return this;
    }

    /**
     * Returns a handler for {@link Session.Builder#onApproval} that leaves every approval to this
     * endpoint's client. With it, those that come back with a stored session are asked again.
     */
    public Consumer<Approval> approvalHandler() {
      return unasked;
    }

    /**
     * Serves one client as {@link McpEndpoint#serve} does.
     *
     * @throws IOException if {@code in} cannot be read
     */
    public void serve(Host host, Session session, InputStream in, OutputStream out)
        throws IOException {
      try (Wakes wakes = new Wakes(host, session, awaitPrefix, companion, keepWarm)) {
        new StreamService(
                new SessionServer.Options(
                    fitCallLimit,
                    followRoots,
                    /* remote= */ false,
                    List.copyOf(experimental),
                    unasked))
            .serve(host, session, wakes, in, out);
      }
    }
  }
}
