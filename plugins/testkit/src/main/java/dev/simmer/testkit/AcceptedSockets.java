package dev.simmer.testkit;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The connections that a server in this JVM holds. They are a mock's, and no leak of a tool. */
final class AcceptedSockets {
  private static final String LISTENING = "0A";

  /** A row of Linux's table of TCP sockets. */
  private record Row(String port, String state, String link) {
    static Row of(String line) {
      String[] columns = line.strip().split(" +", -1);
      return new Row(columns[1].replaceFirst(".*:", ""), columns[3], "socket:[" + columns[9] + "]");
    }
  }

  private AcceptedSockets() {}

  /** Returns 0 where there is no {@code /proc}. */
  static long count() {
    List<Row> rows = new ArrayList<>();
    Set<String> open;
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      open = descriptors.map(AcceptedSockets::target).collect(toSet());
      for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
        if (Files.exists(table)) {
          Files.readAllLines(table).stream().skip(1).map(Row::of).forEach(rows::add);
        }
      }
    } catch (IOException notLinux) {
      return 0;
    }
    rows.removeIf(row -> !open.contains(row.link()));
    Set<String> served =
        rows.stream().filter(row -> row.state().equals(LISTENING)).map(Row::port).collect(toSet());
    return rows.stream()
        .filter(row -> !row.state().equals(LISTENING) && served.contains(row.port()))
        .count();
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
