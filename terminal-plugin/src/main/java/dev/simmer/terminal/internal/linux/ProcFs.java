package dev.simmer.terminal.internal.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads {@code /proc}. A process can vanish at any moment, so what is unreadable is just empty. */
public final class ProcFs {
  /** These take about a second. A process whose {@code exec} takes longer is passed over. */
  private static final int MAX_ENVIRONMENT_READS = 1000;

  private static final int STOP_SIGNAL_FIELD = 49;

  /** SIGTTIN and SIGTTOU. */
  private static final Set<String> TERMINAL_STOP_SIGNALS = Set.of("21", "22");

  private ProcFs() {}

  /**
   * A process that is not a zombie.
   *
   * @param started in ticks since boot; with the id, it tells this process from a later one
   */
  public record Stat(int pid, int parent, int session, long started) {}

  /** Where a process's program lies in memory, which tells one {@code exec} from the next. */
  private record Image(boolean loading, String codeStart, String stackStart) {}

  public static @Nullable Stat stat(int pid) {
    String[] fields = statFields(pid);
    if (fields.length == 0) {
      return null;
    }
    boolean dead = fields[0].equals("Z") || fields[0].equals("X");
    // A process whose first thread has ended looks like a zombie while its others run on.
    if (dead && Integer.parseInt(fields[17]) <= 1) {
      return null;
    }
    return new Stat(
        pid, Integer.parseInt(fields[1]), Integer.parseInt(fields[3]), Long.parseLong(fields[19]));
  }

  /** Returns whether a process is alive, and is not a later one with the same id. */
  static boolean isAlive(int pid, long started) {
    Stat stat = stat(pid);
    return stat != null && stat.started() == started;
  }

  /**
   * Returns the variables that a process's program was started with, each ending in a NUL. During
   * an {@code exec} the kernel shows none of them, or only some, so this waits until it is over.
   */
  static String environment(int pid) {
    for (int reads = 1; ; reads++) {
      Image before = image(pid);
      String variables = read(pid + "/environ");
      boolean whole = before.equals(image(pid)) && !(before.loading() && variables.isEmpty());
      if (whole || reads == MAX_ENVIRONMENT_READS) {
        return variables;
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }
  }

  /** Returns whether the terminal has stopped a process, and its parent has taken no notice. */
  static boolean isStoppedByTerminal(int pid) {
    String[] fields = statFields(pid);
    return fields.length > STOP_SIGNAL_FIELD
        && fields[0].equals("T")
        && TERMINAL_STOP_SIGNALS.contains(fields[STOP_SIGNAL_FIELD]);
  }

  private static Image image(int pid) {
    String[] fields = statFields(pid);
    if (fields.length == 0) {
      return new Image(false, "", "");
    }
    boolean hasMemory = !fields[20].equals("0");
    return new Image(hasMemory && fields[23].equals("0"), fields[23], fields[25]);
  }

  /** Returns the fields that follow the program's name, which may hold spaces and brackets. */
  private static String[] statFields(int pid) {
    String line = read(pid + "/stat");
    int nameEnd = line.lastIndexOf(") ");
    return nameEnd < 0 ? new String[0] : line.substring(nameEnd + 2).strip().split(" ", -1);
  }

  /** Returns the numbers that name entries of a directory. */
  public static List<Integer> ids(String directory) {
    String[] names = new File("/proc/" + directory).list();
    List<Integer> ids = new ArrayList<>();
    for (String name : names == null ? new String[0] : names) {
      if (Character.isDigit(name.charAt(0))) {
        ids.add(Integer.parseInt(name));
      }
    }
    return ids;
  }

  /** Returns a file with one character for each byte. */
  static String read(String file) {
    // A stream is used because an interrupt would close a channel.
    try (InputStream in = new FileInputStream("/proc/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /** Returns what a process's descriptor is open on. */
  static String openFile(int pid, long fd) {
    return link(pid + "/fd/" + fd);
  }

  /** Returns whether a process's descriptor is open on this file, by whichever name. */
  static boolean hasOpen(int pid, long fd, String file) {
    try {
      return Files.isSameFile(Path.of("/proc/" + pid + "/fd/" + fd), Path.of(file));
    } catch (IOException e) {
      return false;
    }
  }

  static String link(String file) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + file)).toString();
    } catch (IOException e) {
      return "";
    }
  }

  static ByteBuffer memory(int pid, long address, int length) {
    try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
      byte[] bytes = new byte[length];
      memory.seek(address);
      memory.readFully(bytes);
      return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    } catch (IOException e) {
      return ByteBuffer.allocate(0);
    }
  }
}
