package dev.simmer.host.spi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Creates files and directories that only their owner can use, since a job's output may hold
 * anything.
 *
 * @since 0.3.0
 */
public final class OwnerOnly {
  private OwnerOnly() {}

  /** Creates a directory and its parents, and leaves those that exist as they are. */
  public static Path createDirectories(Path directory) throws IOException {
    // In some releases of JDK 17, createDirectories fails on a symbolic link to a directory.
    return Files.isDirectory(directory)
        ? directory
        : Files.createDirectories(directory, permissions(directory, "rwx------"));
  }

  /** Creates a file that does not exist yet. */
  public static Path createFile(Path file) throws IOException {
    return Files.createFile(file, permissions(file, "rw-------"));
  }

  private static FileAttribute<?>[] permissions(Path path, String mode) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }
}
