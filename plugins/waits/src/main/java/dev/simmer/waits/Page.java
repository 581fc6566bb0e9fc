package dev.simmer.waits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a URL answered: its status, and the start of its body. */
record Page(int status, String body) {
  private static final int MOST_REDIRECTS = 5;
  private static final int MOST_BYTES = 1 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Follows redirects itself, so that it asks no host that is not allowed. */
  static Page fetch(URI url, AllowedHosts hosts, Job job) throws IOException {
    URI next = hosts.check(url);
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      HttpURLConnection connection = (HttpURLConnection) next.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) PATIENCE.toMillis());
      connection.setReadTimeout((int) PATIENCE.toMillis());
      // A socket ignores an interrupt.
      job.attach(connection::disconnect);
      try {
        int status = connection.getResponseCode();
        String location = connection.getHeaderField("Location");
        if (status / 100 != 3 || location == null) {
          return new Page(
              status,
              read(status < 400 ? connection.getInputStream() : connection.getErrorStream()));
        }
        next = hosts.check(next.resolve(location));
      } catch (IllegalArgumentException e) {
        throw new IOException("it redirects to something that is not a URL", e);
      } finally {
        connection.disconnect();
      }
    }
    throw new IOException("it redirects more than " + MOST_REDIRECTS + " times");
  }

  /** Stops at a size and at a time, since a server may send without end. */
  private static String read(@Nullable InputStream in) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] piece = new byte[8192];
    long start = System.nanoTime();
    while (in != null
        && body.size() < MOST_BYTES
        && System.nanoTime() - start < PATIENCE.toNanos()) {
      int count = in.read(piece);
      if (count < 0) {
        break;
      }
      body.write(piece, 0, count);
    }
    return body.toString(UTF_8);
  }
}
