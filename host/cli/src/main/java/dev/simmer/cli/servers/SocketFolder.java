package dev.simmer.cli.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder, which only this user can enter, in which each running server has a socket.
 *
 * @param machine what the sockets' names begin with, since machines may share a home
 */
public record SocketFolder(Path folder, String machine) {
  /** Systems limit a socket's path to a little more than this. */
  private static final int LONGEST_PATH_BYTES = 100;

  /** A socket refuses connections for a moment after it is made, as one of a dead server does. */
  private static final Duration TIME_TO_LISTEN = Duration.ofSeconds(10);

  private interface Opening<T extends NetworkChannel> {
    T open(UnixDomainSocketAddress address) throws IOException;
  }

  /** Returns the folder of the servers whose registrations for {@code simmer await} begin so. */
  public static SocketFolder beside(Path registrations) {
    String machine = Integer.toHexString(String.valueOf(registrations.getFileName()).hashCode());
    return new SocketFolder(requireNonNull(registrations.getParent()), machine + "-");
  }

  /** Returns the servers that are running, and deletes the sockets of those that were killed. */
  public List<RunningServer> servers() throws IOException {
    List<RunningServer> running = new ArrayList<>();
    for (String id : ids()) {
      try {
        connect(id).close();
        running.add(new RunningServer(this, id));
      } catch (ConnectException killed) {
        if (path(id).toFile().lastModified()
            < System.currentTimeMillis() - TIME_TO_LISTEN.toMillis()) {
          Files.deleteIfExists(path(id));
        }
      } catch (IOException e) {
        if (Files.exists(path(id))) {
          throw e;
        }
      }
    }
    return running;
  }

  ServerSocketChannel listen(String id) throws IOException {
    return open(id, address -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
  }

  SocketChannel connect(String id) throws IOException {
    return open(id, SocketChannel::open);
  }

  Path path(String id) {
    return folder.resolve(machine + id);
  }

  private List<String> ids() throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.startsWith(machine))
          .map(name -> name.substring(machine.length()))
          .sorted()
          .toList();
    }
  }

  /** Goes through a short link to the folder if its own path is too long. */
  private <T extends NetworkChannel> T open(String id, Opening<T> opening) throws IOException {
    if (path(id).toString().getBytes(UTF_8).length <= LONGEST_PATH_BYTES) {
      return opening.open(UnixDomainSocketAddress.of(path(id)));
    }
    Path link = Files.createTempDirectory("s").resolve("l");
    try {
      return opening.open(
          UnixDomainSocketAddress.of(Files.createSymbolicLink(link, folder).resolve(machine + id)));
    } finally {
      Files.deleteIfExists(link);
      Files.delete(requireNonNull(link.getParent()));
    }
  }
}
