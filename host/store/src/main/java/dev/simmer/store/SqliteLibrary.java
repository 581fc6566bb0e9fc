package dev.simmer.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite's native library. The driver would unpack it into the temporary directory and delete
 * it at exit, so every killed process would leave a megabyte there, and where that directory is
 * mounted noexec the driver would log stack traces. So this class unpacks the library, has the
 * driver load it, and deletes it at once.
 */
final class SqliteLibrary {
  /** The directory in which the driver looks first. If the user has set it, it is left to them. */
  private static final String DIRECTORY = "org.sqlite.lib.path";

  @GuardedBy("SqliteLibrary.class")
  private static boolean loaded;

  private SqliteLibrary() {}

  /** Tries the temporary directory, and then {@code fallback}. */
  static synchronized void load(Path fallback) throws IOException {
    if (loaded || System.getProperty(DIRECTORY) != null) {
      return;
    }
    String temporary =
        System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
    List<String> problems = new ArrayList<>();
    for (Path parent : List.of(Path.of(temporary), fallback)) {
      try {
        loadThrough(parent);
        loaded = true;
        return;
      } catch (IOException e) {
        problems.add(parent + " (" + PrivateFiles.reason(e) + ")");
      }
    }
    throw new IOException(
        "SQLite's library cannot be loaded from %s. Set java.io.tmpdir to a directory that allows it"
            .formatted(String.join(" or ", problems)));
  }

  private static void loadThrough(Path parent) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    Path directory = Files.createTempDirectory(parent, "simmer-sqlite");
    Path library = directory.resolve(name);
    try (InputStream packed = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
      // With no library for this system in its jar, the driver looks for one that is installed.
      if (packed != null) {
        Files.copy(packed, library);
        if (!library.toFile().setExecutable(true) || !Files.isExecutable(library)) {
          throw new IOException("mounted noexec");
        }
        loadFrom(directory);
      }
    } finally {
      // Windows cannot delete a library that is loaded, which is no reason to fail.
      var unused = library.toFile().delete() && directory.toFile().delete();
    }
  }

  private static void loadFrom(Path directory) throws IOException {
    System.setProperty(DIRECTORY, directory.toString());
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      System.clearProperty(DIRECTORY);
    }
  }
}
