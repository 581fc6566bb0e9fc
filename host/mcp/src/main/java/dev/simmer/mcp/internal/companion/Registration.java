package dev.simmer.mcp.internal.companion;

import dev.simmer.host.spi.OwnerOnly;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/**
 * The file by which {@code simmer await} finds this server, and learns without starting a JVM that
 * nothing is owed. Its name is a prefix, the application's process id and this server's. Beside it
 * is a file in which a hook can leave its input for this server.
 */
final class Registration implements AutoCloseable {
  final Path hookInput;
  private final Path file;
  private String content = "";

  Registration(Path prefix) throws IOException {
    Path directory = Objects.requireNonNull(prefix.toAbsolutePath().getParent());
    OwnerOnly.createDirectories(directory);
    removeThoseOfKilledServers(directory, prefix.getFileName().toString());
    ProcessHandle server = ProcessHandle.current();
    long application = server.parent().map(ProcessHandle::pid).orElse(0L);
    String ids = "." + application + "." + server.pid();
    hookInput = Files.writeString(Path.of(prefix + "+hook" + ids), "");
    hookInput.toFile().deleteOnExit();
    file = Files.writeString(Path.of(prefix + ids), content);
    file.toFile().deleteOnExit();
  }

  /** Replaces the file in one step, so that a reader never sees half of it. */
  void write(String text) throws IOException {
    if (!text.equals(content)) {
      Path draft = Files.createTempFile(file.getParent(), ".draft", null);
      try {
        Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      content = text;
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(hookInput);
  }

  private static void removeThoseOfKilledServers(Path directory, String prefix) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path each : files) {
        String name = each.getFileName().toString();
        if (name.startsWith(prefix)
            && name.substring(prefix.length()).matches("(\\+hook)?\\.\\d+\\.\\d{1,10}")
            && ProcessHandle.of(Long.parseLong(name.substring(name.lastIndexOf('.') + 1)))
                .isEmpty()) {
          Files.deleteIfExists(each);
        }
      }
    }
  }
}
