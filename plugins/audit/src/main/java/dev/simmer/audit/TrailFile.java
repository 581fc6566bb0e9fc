package dev.simmer.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * The audit file. Each line is one write in append mode, so several processes can share the file.
 * The file is opened again for each line, so it can be rotated while the host runs.
 */
final class TrailFile {
  private final Path file;

  @GuardedBy("this")
  private boolean mayEndMidLine;

  private TrailFile(Path file) {
    this.file = file;
  }

  /** Creates the file if need be, and proves that it can be written. */
  static TrailFile open(Path file) throws IOException {
    TrailFile trail = new TrailFile(file);
    trail.openForAppending().close();
    return trail;
  }

  synchronized void append(String line) throws IOException {
    try (OutputStream out = openForAppending()) {
      // If the disk filled up during the last write, the file may end in half a line. Start a new
      // line, so that this one stays readable.
      String text = (mayEndMidLine ? "\n" : "") + line + "\n";
      long before = file.toFile().length();
      try {
        out.write(text.getBytes(UTF_8));
        mayEndMidLine = false;
      } catch (IOException e) {
        mayEndMidLine |= file.toFile().length() > before;
        throw e;
      }
    }
  }

  /**
   * Opens a stream rather than a channel. The thread of a stopped job has been interrupted, and a
   * channel would refuse to write on it.
   */
  private OutputStream openForAppending() throws IOException {
    if (!Files.exists(file)) {
      create();
    }
    return new FileOutputStream(file.toFile(), true);
  }

  private void create() throws IOException {
    Path directory = file.getParent();
    if (directory != null && !Files.isDirectory(directory)) {
      Files.createDirectories(directory, permissions("rwx------"));
    }
    Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.newByteChannel(file, options, permissions("rw-------")).close();
  }

  private FileAttribute<?>[] permissions(String mode) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }
}
