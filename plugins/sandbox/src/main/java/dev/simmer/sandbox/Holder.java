package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.sdk.ExtensionContext;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The process that holds what one session's commands share: a network, process ids and the {@link
 * OwnFiles}.
 *
 * <p>The process reads a pipe, which the host and each of the session's commands keep open. When
 * the last of them has gone, it ends whatever they left running, deletes the files and exits. So a
 * killed host leaves nothing behind, and if a command outlives its host, the session's next host
 * finds the same process, by the name on its command line.
 */
final class Holder implements AutoCloseable {
  /**
   * $0 is the holder's name, $1 its directory and $2 the program mount. An overlay remembers that a
   * file was missing until it is mounted again, which each line on the pipe asks for. As the first
   * process of its namespace, the holder can signal only the session's processes. The last line
   * also gives up its name.
   */
  private static final String SCRIPT =
      """
      (($$ == 1)) || exit
      shopt -s nullglob
      for overlay in "$1"/overlays/*; do
        cd "$overlay" && "$2" -n -t overlay -o userxattr,lowerdir=lower,upperdir=upper,workdir=work \\
          overlay merged 2>/dev/null || command -p rmdir "$overlay/merged"
      done
      echo ready
      exec >/dev/null 2>&1
      while read -r; do
        for merged in "$1"/overlays/*/merged; do "$2" -n --options-mode=ignore -o remount "$merged"; done
      done
      kill -KILL -1
      exec "$BASH" -c 'umount -nl "$0"/overlays/*/merged; chmod -R u+rwx -- "$0"; rm -rf -- "$0"' "$1"
      """;

  static final String DIRECTORY_PREFIX = "simmer-sandbox-";

  private static final Path PROC = Path.of("/proc");

  /** A running holder, and the directory of the session's own files. */
  record Held(long pid, Path directory) {
    Path pipe() {
      return PROC.resolve(pid + "/fd/0");
    }
  }

  private final ExtensionContext session;
  private final Programs programs;
  private final Set<Holder> open;
  private final String name;

  @GuardedBy("this")
  private @Nullable Held held;

  @GuardedBy("this")
  private OutputStream pipe = OutputStream.nullOutputStream();

  @GuardedBy("this")
  private boolean closed;

  /** Creates a holder that is in {@code open} until it is closed. */
  Holder(ExtensionContext session, Programs programs, Set<Holder> open) {
    this.session = session;
    this.programs = programs;
    this.open = open;
    name = "simmer-holder-" + Sha256.of(session.sessionId() + "\0" + session.directory());
    open.add(this);
  }

  /**
   * Returns where every holder's directory is. The launcher gives a server a temporary directory
   * that is deleted with it, which a holder may have to outlive.
   */
  static Path temporaryDirectory() {
    Path ofTheJvm = Path.of(System.getProperty("java.io.tmpdir"));
    return Boolean.getBoolean("simmer.ownsTmpdir") ? ofTheJvm.resolve("..").normalize() : ofTheJvm;
  }

  ExtensionContext session() {
    return session;
  }

  /**
   * Returns the session's holder, ready for a command. It is started with these files if need be.
   */
  synchronized Held get(OwnFiles files) throws IOException {
    if (closed) {
      throw new IOException("the session has closed");
    }
    Held running = join();
    if (running == null) {
      held = start(files);
      return held;
    }
    pipe.write('\n');
    return running;
  }

  /** Keeps the session's holder from exiting, and returns it. Returns null if there is none. */
  synchronized @Nullable Held join() throws IOException {
    if (!closed && (held == null || !held.equals(identify(held.pid())))) {
      pipe.close();
      Held found = find(ProcessHandle.allProcesses());
      held = found != null && hold(found) ? found : null;
    }
    return held;
  }

  private @Nullable Held find(Stream<ProcessHandle> processes) {
    return processes
        .map(process -> identify(process.pid()))
        .filter(candidate -> candidate != null)
        .findFirst()
        .orElse(null);
  }

  /**
   * Returns the process if it is this session's holder. Anyone can copy a command line, so the
   * process must also be our user's, and its parent outside every sandbox.
   */
  private @Nullable Held identify(long pid) {
    Path process = PROC.resolve(Long.toString(pid));
    Path self = PROC.resolve("self");
    try {
      String[] words =
          new String(Files.readAllBytes(process.resolve("cmdline")), UTF_8).split("\0", -1);
      if (words.length != 7 || !words[3].equals(name)) {
        return null;
      }
      Optional<ProcessHandle> parent = ProcessHandle.of(pid).flatMap(ProcessHandle::parent);
      boolean ours =
          parent.isPresent()
              && Files.getOwner(process).equals(Files.getOwner(self))
              && Files.isSameFile(
                  PROC.resolve(parent.get().pid() + "/ns/pid"), self.resolve("ns/pid"));
      return ours ? new Held(pid, Path.of(words[4])) : null;
    } catch (IOException goneOrNotOurs) {
      return null;
    }
  }

  /** Keeps the holder from exiting, or returns false if it is too late for that. */
  @GuardedBy("this")
  private boolean hold(Held holder) throws IOException {
    try {
      pipe = Files.newOutputStream(holder.pipe(), StandardOpenOption.WRITE);
    } catch (IOException gone) {
      return false;
    }
    if (holder.equals(identify(holder.pid()))) {
      return true;
    }
    pipe.close();
    return false;
  }

  @GuardedBy("this")
  private Held start(OwnFiles files) throws IOException {
    try {
      return startOnce(files);
    } catch (IOException perhapsCtrlC) {
      // Until setsid has run, the new process gets what a terminal sends to the host's group.
      return startOnce(files);
    }
  }

  @GuardedBy("this")
  private Held startOnce(OwnFiles files) throws IOException {
    String bubblewrap = programs.bubblewrap();
    ProcessBuilder builder = new ProcessBuilder(programs.setsid(), bubblewrap, "--new-session");
    Collections.addAll(builder.command(), "--unshare-user", "--unshare-net", "--unshare-pid");
    // The capabilities count only in the new namespaces, where the holder mounts the overlays.
    Collections.addAll(builder.command(), "--as-pid-1", "--cap-add", "ALL");
    // With --dev, bubblewrap would nest a second user namespace, which commands could not enter.
    Collections.addAll(builder.command(), "--dev-bind", "/", "/", "--proc", "/proc");
    Collections.addAll(builder.command(), programs.bash(), "-c", SCRIPT, name);
    builder.environment().clear();
    String mount = programs.mount();
    Path directory = Files.createTempDirectory(temporaryDirectory(), DIRECTORY_PREFIX).toRealPath();
    Collections.addAll(builder.command(), directory.toString(), mount);
    try {
      files.makeIn(directory);
      Process process = builder.directory(new File("/")).redirectErrorStream(true).start();
      try (OutputStream input = process.getOutputStream();
          BufferedReader output = process.inputReader(UTF_8)) {
        String line = output.readLine();
        Held started = "ready".equals(line) ? find(process.children()) : null;
        if (started == null || !hold(started)) {
          throw new IOException(line == null ? "bwrap failed without a word" : line);
        }
        return started;
      }
    } catch (IOException e) {
      try (Stream<Path> tree = Files.walk(directory)) {
        tree.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
      throw e;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    open.remove(this);
    pipe.close();
  }
}
