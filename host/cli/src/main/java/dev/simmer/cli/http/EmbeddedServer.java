package dev.simmer.cli.http;

import dev.simmer.mcp.McpServlet;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.EnumSet;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.LoggerFactory;

/** Jetty, with one servlet at {@link #PATH}. Only {@code --http} puts it on the class path. */
public final class EmbeddedServer implements AutoCloseable {
  /** Where MCP is served. */
  public static final String PATH = "/mcp";

  /** Beside those of the open requests: for Jetty itself, and for refusing further requests. */
  private static final int SPARE_THREADS = 32;

  private static final int SPARE_CONNECTIONS = 1000;
  private static final Duration TIME_FOR_LAST_REPLIES = Duration.ofSeconds(3);

  private final Server server;
  private final ServerConnector connector;

  /** Describes a server that lets in whoever has the token. */
  public EmbeddedServer(InetSocketAddress address, McpHttpPlugin.Values settings, McpServlet mcp) {
    int openRequests = 2 * Math.min(settings.calls(), 100_000);
    QueuedThreadPool threads = new QueuedThreadPool(openRequests + SPARE_THREADS);
    threads.setName("simmer-http");
    server = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    server.addConnector(connector);
    server.addBean(new NetworkConnectionLimit(openRequests + SPARE_CONNECTIONS, server));

    ServletContextHandler context = new ServletContextHandler();
    ServletHolder servlet = new ServletHolder(mcp);
    servlet.setAsyncSupported(true);
    context.addServlet(servlet, PATH);
    context.addServlet(servlet, PATH + "/");
    FilterHolder token = new FilterHolder(new BearerToken(settings.token()));
    token.setAsyncSupported(true);
    context.addFilter(token, "/*", EnumSet.of(DispatcherType.REQUEST));
    ErrorHandler errors = new ErrorHandler();
    errors.setDefaultResponseMimeType("text/plain");
    server.setErrorHandler(errors);
    server.setHandler(new GracefulHandler(context));
    server.setStopTimeout(TIME_FOR_LAST_REPLIES.toMillis());
  }

  /**
   * Starts to serve, and returns the port.
   *
   * @throws IOException if the address cannot be had
   */
  public int start() throws IOException {
    connector.open();
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException("the HTTP server did not start", e);
    }
    return connector.getLocalPort();
  }

  /** Waits until the server has been closed. */
  public void join() throws InterruptedException {
    server.join();
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception e) {
      LoggerFactory.getLogger(EmbeddedServer.class).debug("Some replies were cut short", e);
    }
  }
}
