package dev.simmer.store;

import dev.simmer.host.spi.OwnerOnly;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Finds and makes a store's own files, and says why that failed. */
final class PrivateFiles {
  private PrivateFiles() {}

  /** Returns Simmer's part of the user's state directory. */
  static Path stateDirectory(Map<String, String> environment) {
    Path configured = Path.of(environment.getOrDefault("XDG_STATE_HOME", ""));
    // The XDG specification says to ignore an empty or relative value.
    if (configured.isAbsolute()) {
      return configured.resolve("simmer");
    }
    String home = environment.getOrDefault("HOME", "");
    return Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".local/state/simmer");
  }

  /**
   * Creates a file unless it exists, and returns its real path. Synchronized because closing the
   * new file would drop any POSIX lock that another thread had meanwhile taken on it.
   */
  static synchronized Path createFile(Path file) throws IOException {
    if (!Files.exists(file)) {
      OwnerOnly.createDirectories(file.resolveSibling(""));
      try {
        OwnerOnly.createFile(file);
      } catch (FileAlreadyExistsException ignored) {
        // Another process got there first.
      }
    }
    return file.toRealPath();
  }

  /** Returns what is wrong, as words that can follow the store's name. */
  static String diagnose(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "is read-only: this user may not write " + failure.getMessage();
    }
    if (failure instanceof FileAlreadyExistsException) {
      return "cannot be opened: " + failure.getMessage() + " is not a directory";
    }
    if (failure instanceof NoSuchFileException) {
      return "cannot be opened: " + failure.getMessage() + " leads nowhere";
    }
    return "cannot be opened: " + failure.getMessage();
  }

  /** Returns why a file cannot be used, without the file's name. */
  static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return "no such directory";
    }
    return String.valueOf(
        failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
  }
}
