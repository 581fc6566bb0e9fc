package dev.simmer.terminal.internal.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.simmer.terminal.internal.engine.BundledScript;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One host's hold on a command's keeper (see {@code keeper.sh}). The keeper does nothing until the
 * hold ends, by a close or by the host's death. A lock keeps two hosts from holding it at once.
 */
final class Keeper implements AutoCloseable {
  // The keeper's descriptors, which keeper.sh describes.
  static final int REQUESTS = 0;
  static final int STATUS = 3;
  static final int INPUT = 4;
  static final int FIRST_OUTPUT = 5;
  static final int ANSWER = 7;
  static final int EXIT_CODE = 8;
  static final int ENDED = 9;
  static final int FIRST_COLLECTED = 10;
  static final int JOURNAL = 14;

  private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
  private static final BundledScript SCRIPT =
      new BundledScript("linux/close-descriptors.sh", "linux/sweep.sh", "linux/keeper.sh");

  final int pid;
  private final Descriptor requests;
  private final Descriptor lock;

  Keeper(int pid, Descriptor requests, Descriptor lock) {
    this.pid = pid;
    this.requests = requests;
    this.lock = lock;
  }

  /** Starts a keeper with no patience, which the caller must {@linkplain LibC#reap reap}. */
  static Keeper start(
      Survivors survivors,
      String mark,
      Streams streams,
      Journal journal,
      Optional<Duration> timeout)
      throws IOException {
    PosixSpawn spawn = new PosixSpawn().pass(STATUS, streams.status().blocking());
    spawn.pass(JOURNAL, journal.file());
    if (streams.terminal() != null) {
      streams.terminal().master().blocking();
    }
    if (streams.input().number() >= 0) {
      spawn.pass(INPUT, streams.input());
    }
    List<Integer> files = new ArrayList<>(List.of(EXIT_CODE));
    for (int i = 0; i < streams.outputs().size(); i++) {
      spawn.pass(FIRST_OUTPUT + i, streams.outputs().get(i));
      files.addAll(List.of(FIRST_COLLECTED + 2 * i, FIRST_COLLECTED + 2 * i + 1));
    }
    try (Descriptors theirs = new Descriptors();
        Descriptors ours = new Descriptors()) {
      for (int file : files) {
        spawn.pass(file, theirs.add(Descriptor.memoryFile("simmer-keeper")));
      }
      Descriptor answer = theirs.add(Descriptor.memoryFile("simmer-keeper"));
      // A lock on the keeper's own descriptor would outlive this host, so the file is opened again.
      Descriptor lock =
          ours.add(Descriptor.open("/proc/self/fd/" + answer.number(), LibC.O_RDONLY));
      LibC.check(lock.tryLock() ? 0 : -1, "lock a file in memory");
      Descriptor.Pair requests = Descriptor.pipe();
      ours.add(requests.sink());
      spawn.pass(ANSWER, answer).pass(REQUESTS, theirs.add(requests.source()));
      String variable = survivors.scanner().variable();
      int pid =
          spawn.start(
              SCRIPT.commandLine(
                  survivors.bash(),
                  false,
                  variable,
                  mark,
                  streams.terminal() == null ? "pipes" : "terminal",
                  hundredths(Duration.ZERO),
                  timeout.map(Keeper::hundredths).orElse("")),
              SCRIPT.addedTo(
                  Map.of(
                      "PATH",
                      LinuxWatchdog.SEARCH_PATH,
                      KeptCommand.BADGE,
                      KeptCommand.badge(variable, mark))));
      ours.release();
      return new Keeper(pid, requests.sink(), lock);
    }
  }

  /** Rounds up, past the tick of the keeper's clock, so that the keeper is never early. */
  private static String hundredths(Duration duration) {
    return Long.toString(duration.isZero() ? 0 : duration.toMillis() / 10 + 2);
  }

  /** Sets how long the keeper will wait for another host before it kills the command. */
  void setPatience(Duration patience) {
    request("patience " + hundredths(patience));
  }

  void request(String line) {
    try {
      requests.writeAll((line + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      LOG.debug("A keeper has gone, or has been let go of", e);
    }
  }

  @Override
  public void close() {
    requests.close();
    lock.close();
  }
}
