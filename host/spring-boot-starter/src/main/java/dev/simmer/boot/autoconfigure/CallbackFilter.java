package dev.simmer.boot.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.host.Jobs;
import dev.simmer.host.inbox.StoreException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import org.springframework.core.Ordered;

/**
 * Takes what is posted to {@code simmer.callbacks.url}, a slash and a token. The token is the only
 * credential, so this filter answers ahead of Spring Security, and ahead of whatever would record
 * the URL.
 */
final class CallbackFilter extends HttpFilter implements Ordered {
  private static final int MOST_BYTES = 1 << 20;

  private final Jobs jobs;
  private final String path;

  private record Answer(int status, String text) {}

  CallbackFilter(Jobs jobs, URI url) {
    this.jobs = jobs;
    path = url.getRawPath().replaceFirst("/+$", "");
    if (path.isEmpty()) {
      throw new IllegalArgumentException(
          "simmer.callbacks.url needs a path of its own, as in https://agent.example.com/callbacks");
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String uri = request.getRequestURI();
    int slash = uri.lastIndexOf('/');
    // A proxy may have taken the start of the public path away.
    if (slash <= 0 || !path.endsWith(uri.substring(0, slash))) {
      chain.doFilter(request, response);
      return;
    }
    Answer answer = answer(request, uri.substring(slash + 1));
    response.setStatus(answer.status());
    response.setHeader("Allow", "POST");
    response.setContentType("text/plain");
    response.getWriter().println(answer.text());
  }

  private Answer answer(HttpServletRequest request, String token) throws IOException {
    if (!request.getMethod().equals("POST")) {
      // A chat program that previews the link must not finish the job.
      return new Answer(405, "Post the result to this URL.");
    }
    byte[] body = request.getInputStream().readNBytes(MOST_BYTES + 1);
    if (body.length > MOST_BYTES) {
      return new Answer(413, "The body may have " + MOST_BYTES + " bytes at most.");
    }
    try {
      return switch (jobs.complete(token, new String(body, UTF_8))) {
        case ACCEPTED -> new Answer(200, "Accepted.");
        case REPEATED -> new Answer(200, "An earlier callback stands.");
        case TOO_LATE -> new Answer(410, "The job has timed out or was stopped.");
        case UNKNOWN -> new Answer(404, "No job waits for this callback.");
      };
    } catch (StoreException e) {
      return new Answer(503, "The callback could not be stored. Send it again.");
    }
  }
}
