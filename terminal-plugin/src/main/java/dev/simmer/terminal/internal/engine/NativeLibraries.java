package dev.simmer.terminal.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.pty4j.unix.PtyHelpers;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the native code of JNA and pty4j. Each would unpack its own, but in a static initializer,
 * which Java never runs again after a failure such as a full disk, and pty4j would leave its copy
 * behind. So this class unpacks a library first, has it loaded only if that worked, and deletes it.
 */
public final class NativeLibraries {
  /** With any of these, the user has told JNA where its library is. */
  private static final List<String> JNA_CHOICES =
      List.of("jna.boot.library.path", "jna.nounpack", "jna.nosys");

  private static final String PTY4J_FOLDER = "pty4j.preferred.native.folder";

  @GuardedBy("NativeLibraries.class")
  private static boolean jnaLoaded;

  @GuardedBy("NativeLibraries.class")
  private static boolean pty4jLoaded;

  /** While any memory is allocated, JNA keeps its one thread, and so never has to start another. */
  private static @Nullable Memory keepsJnaThread;

  private NativeLibraries() {}

  /** Makes JNA usable, or says in one line why it is not. It may be called again after that. */
  public static synchronized void loadJna() throws IOException {
    if (!jnaLoaded && JNA_CHOICES.stream().allMatch(name -> System.getProperty(name) == null)) {
      String file = Platform.isMac() ? "libjnidispatch.jnilib" : "libjnidispatch.so";
      load(
          "com/sun/jna/" + Platform.RESOURCE_PREFIX + "/",
          file,
          List.of("jna.boot.library.path", "jna.tmpdir"),
          Native::getLastError);
    }
    jnaLoaded = true;
    try {
      if (keepsJnaThread == null) {
        keepsJnaThread = new Memory(1);
      }
    } catch (OutOfMemoryError noThread) {
      throw new IOException(Threads.EXHAUSTED, noThread);
    } catch (LinkageError e) {
      throw unusable(e);
    }
  }

  /** Makes pty4j usable, or says in one line why it is not. It may be called again after that. */
  public static synchronized void loadPty4j() throws IOException {
    loadJna();
    if (!pty4jLoaded && System.getProperty(PTY4J_FOLDER) == null) {
      String system = Platform.isFreeBSD() ? "freebsd/" : "linux/";
      String file =
          Platform.isMac() ? "darwin/libpty.dylib" : system + Platform.ARCH + "/libpty.so";
      load("resources/com/pty4j/native/", file, List.of(PTY4J_FOLDER), PtyHelpers::getInstance);
    }
    pty4jLoaded = true;
  }

  /**
   * Unpacks the resource {@code folder + file} into the first directory that can take it.
   *
   * @param properties the system properties that name that directory while {@code loader} runs
   */
  private static void load(String folder, String file, List<String> properties, Runnable loader)
      throws IOException {
    List<String> problems = new ArrayList<>();
    for (Path parent : candidates()) {
      Path directory = null;
      try {
        directory = TemporaryFiles.newDirectory(Files.createDirectories(parent), "native");
        unpack(folder + file, directory.resolve(file));
        runWith(properties, directory.toString(), loader);
        return;
      } catch (IOException e) {
        problems.add(TemporaryFiles.problem(parent, e));
      } catch (LinkageError e) {
        throw unusable(e);
      } finally {
        if (directory != null) {
          TemporaryFiles.delete(directory);
        }
      }
    }
    throw new IOException(
        "could not unpack native code into "
            + String.join(" or ", problems)
            + ". "
            + TemporaryFiles.REMEDY);
  }

  private static List<Path> candidates() {
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return Stream.of(
            System.getProperty("jna.tmpdir"),
            System.getProperty("java.io.tmpdir"),
            System.getenv("TMPDIR"),
            cache)
        // A user with no account has the home directory "?".
        .filter(name -> name != null && !name.isEmpty() && !name.startsWith("?"))
        .map(name -> Path.of(name).toAbsolutePath())
        .distinct()
        .toList();
  }

  private static void unpack(String resource, Path target) throws IOException {
    try (InputStream library = NativeLibraries.class.getResourceAsStream("/" + resource)) {
      if (library == null) {
        throw new UnsatisfiedLinkError("there is no " + resource);
      }
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.copy(library, target);
    }
    if (!target.toFile().setExecutable(true) || !Files.isExecutable(target)) {
      throw new IOException("Mounted noexec");
    }
  }

  private static void runWith(List<String> properties, String value, Runnable loader) {
    Map<String, @Nullable String> before = new HashMap<>();
    properties.forEach(name -> before.put(name, System.setProperty(name, value)));
    try {
      loader.run();
    } finally {
      before.forEach(
          (name, old) -> {
            if (old == null) {
              System.clearProperty(name);
            } else {
              System.setProperty(name, old);
            }
          });
    }
  }

  private static IOException unusable(LinkageError e) {
    String cause = String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
    return new IOException(
        "native code cannot be loaded on this system (" + cause + "). The process tool needs none.",
        e);
  }
}
