package dev.simmer.cli.await;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.cli.stats.Count;
import dev.simmer.cli.stats.Tally;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of {@code simmer await} that needs a JVM: it waits on a server's socket for news. It may
 * live for hours, so it uses nothing but the JDK.
 *
 * <p>The waiter sends one byte, which says what it waits for. The server sends the news, or
 * nothing, and ends its output. The waiter sends a second byte once it has passed the news on.
 */
public final class Waiter {
  /** The exit code by which a stop hook has its standard error sent to the model. */
  private static final int NEWS = 2;

  private Waiter() {}

  /**
   * Takes the socket, then {@code held} or {@code all}, and then perhaps a command. The command
   * gets the news as its last argument; without one the news goes to standard error.
   */
  public static void main(String[] arguments) throws InterruptedException {
    List<String> command = List.of(arguments).subList(2, arguments.length);
    if (command.isEmpty()) {
      // Nobody reads the output of a hook whose application has ended it, or has ended.
      ProcessHandle.current().parent().ifPresent(Waiter::exitWith);
    }
    int code = 0;
    try (SocketChannel server = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))) {
      server.write(ByteBuffer.wrap(arguments[1].getBytes(UTF_8), 0, 1));
      byte[] news = Channels.newInputStream(server).readAllBytes();
      if (news.length > 0 && passOn(news, command)) {
        code = NEWS;
        server.write(ByteBuffer.allocate(1));
        Tally.ofUser().add(Count.WAKES, 1);
      }
    } catch (IOException serverGone) {
      // Its jobs have gone with it, so there is nothing to wait for.
    }
    System.exit(code);
  }

  private static void exitWith(ProcessHandle parent) {
    var unused = parent.onExit().thenRun(() -> System.exit(0));
  }

  private static boolean passOn(byte[] news, List<String> command)
      throws IOException, InterruptedException {
    if (command.isEmpty()) {
      System.err.writeBytes(news);
      return !System.err.checkError();
    }
    List<String> words = new ArrayList<>(command);
    words.add(new String(news, UTF_8));
    return new ProcessBuilder(words).inheritIO().start().waitFor() == 0;
  }
}
