package dev.simmer.cli.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.cli.servers.Request.Action;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Another process's {@link PersonSocket}. */
public record RunningServer(SocketFolder folder, String id) {
  /** A server whose application was suspended with Ctrl-Z takes connections but never answers. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Returns the jobs that the server still remembers, oldest first. */
  public List<ListedJob> jobs() throws IOException {
    return List.of(
        Request.JSON.readValue(ask(new Request(Action.LIST, "", "")), ListedJob[].class));
  }

  /** Copies a job's output so far, and with {@code follow} the rest as it comes. */
  public void copyOutput(String job, boolean follow, OutputStream out) throws IOException {
    try (InputStream answer =
        Channels.newInputStream(send(new Request(follow ? Action.FOLLOW : Action.READ, job, "")))) {
      answer.transferTo(out);
    }
  }

  /** Stops a job, and returns false if nothing of it was running. */
  public boolean stop(String job, String person) throws IOException {
    return Boolean.parseBoolean(ask(new Request(Action.STOP, job, person)));
  }

  /** Offers the server the plugins as they are now, and returns whether it took them up. */
  public boolean reload() throws IOException {
    return Boolean.parseBoolean(ask(new Request(Action.RELOAD, "", "")));
  }

  private String ask(Request request) throws IOException {
    Thread asker = Thread.currentThread();
    CompletableFuture<?> impatience =
        CompletableFuture.runAsync(
            asker::interrupt,
            CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS));
    try (InputStream answer = Channels.newInputStream(send(request))) {
      return new String(answer.readAllBytes(), UTF_8);
    } catch (ClosedChannelException e) {
      throw new IOException("it does not answer, so its application may be suspended", e);
    } finally {
      impatience.cancel(false);
      var unused = Thread.interrupted();
    }
  }

  private SocketChannel send(Request request) throws IOException {
    SocketChannel channel = folder.connect(id);
    channel.write(UTF_8.encode(Request.JSON.writeValueAsString(request) + "\n"));
    return channel;
  }
}
