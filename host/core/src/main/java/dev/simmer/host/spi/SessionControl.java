package dev.simmer.host.spi;

import dev.simmer.host.time.HostClock;
import dev.simmer.sdk.JobHandle;
import dev.simmer.ttl.Model;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What an adapter for a framework or a protocol needs of a session, beyond what an agent loop does.
 * A later release may change it. Implemented by the host; thread-safe.
 *
 * @since 0.3.0
 */
public interface SessionControl {
  /** Returns the host's clock. */
  HostClock clock();

  /**
   * States the model and retention that the framework's client really asks for. A model that the
   * embedder selected wins, and takes only a retention that it left unstated.
   */
  void assumeModel(Model model);

  /**
   * Reports that the next request will not begin as the last one did, as after a compaction. The
   * old prompt is then not kept warm, and the next request is not counted as a miss.
   */
  void promptReplaced();

  /** Replaces the call limit for later calls. */
  void limitCalls(Duration limit);

  /** Replaces the directory in which later calls work. */
  void changeDirectory(Path directory);

  /**
   * Returns the ids of the jobs of which the model has yet to hear, and takes nothing. They are the
   * jobs that have an unacknowledged event, and those in the background, other than servers: a
   * server has printed the pattern that the model waited for.
   */
  Set<String> owedJobs();

  /** Returns the session's jobs that are alive, on any host. */
  List<JobHandle> liveJobs();

  /**
   * Returns whether something has happened that the model has not acknowledged, and takes nothing.
   * The event may need a moment more before it can be taken.
   */
  boolean hasEvents();

  /**
   * Lets another host hold the session until {@link dev.simmer.host.Session#holdAgain()}. Its jobs
   * run on here, and its plugins keep their state. Without a store this does nothing.
   */
  void giveWay();
}
