package dev.simmer.terminal.internal.portable;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.terminal.internal.engine.BundledScript;
import dev.simmer.terminal.internal.engine.Watchdog;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The watchdog that is told of each command (see {@code watchdog.sh}). It also signals process
 * groups for the host, which Java cannot do without starting a process.
 */
final class PortableWatchdog extends Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(PortableWatchdog.class);
  private static final BundledScript SCRIPT = new BundledScript("portable/watchdog.sh");

  private final String bash;
  private final Path temporary;

  /** The name of each command's directory, by the command's number. */
  @GuardedBy("this")
  private final Map<Long, String> commands = new HashMap<>();

  @GuardedBy("this")
  private long lastNumber;

  private volatile @Nullable Process shell;

  /** Creates a watchdog for commands whose directories are in {@code temporary}. */
  PortableWatchdog(String bash, Path temporary) {
    this.bash = bash;
    this.temporary = temporary;
  }

  /** Takes charge of a command that is about to start, and returns a number for it. */
  synchronized long watch(Path directory) {
    long number = ++lastNumber;
    commands.put(number, String.valueOf(directory.getFileName()));
    ask("watch " + number + " " + directory.getFileName());
    return number;
  }

  synchronized void forget(long number) {
    commands.remove(number);
    ask("forget " + number);
  }

  /** Signals a command's process group, and returns false if that surely has no member. */
  synchronized boolean signal(long number, String signal) {
    return !"1".equals(ask(signal + " " + number));
  }

  /** Returns the shell's answer, or null if it has died. */
  private @Nullable String ask(String request) {
    Process asked = requireNonNull(shell);
    try {
      asked.outputWriter(US_ASCII).append(request).append('\n').flush();
      return asked.inputReader(US_ASCII).readLine();
    } catch (IOException e) {
      LOG.debug("The watchdog has died; its replacement will be told of every command", e);
      return null;
    }
  }

  @Override
  protected synchronized void startShell() throws IOException {
    List<String> line =
        SCRIPT.commandLine(bash, false, temporary.toString(), UUID.randomUUID().toString());
    shell =
        Processes.start(
            Processes.builder(line, SCRIPT.addedTo(System.getenv()))
                .redirectError(Redirect.DISCARD));
    commands.forEach((number, directory) -> ask("watch " + number + " " + directory));
  }

  @Override
  protected void awaitShell() {
    Process awaited = requireNonNull(shell);
    while (awaited.isAlive()) {
      try {
        awaited.waitFor();
      } catch (InterruptedException e) {
        LOG.debug("Interrupted, but the watchdog has not ended", e);
      }
    }
  }

  @Override
  protected void closeInput() {
    try {
      requireNonNull(shell).getOutputStream().close();
    } catch (IOException e) {
      LOG.debug("The watchdog had already gone", e);
    }
  }
}
