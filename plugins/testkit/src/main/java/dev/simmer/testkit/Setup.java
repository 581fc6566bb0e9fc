package dev.simmer.testkit;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.Configuration;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.time.HostClock;
import dev.simmer.host.time.ManualClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options that a test has set. The defaults ignore the machine's settings files and Simmer's
 * environment variables.
 */
final class Setup {
  final Host.Builder host = Host.builder();
  final Configuration.Builder configuration = Configuration.builder();
  final Map<String, String> environment = neutral(System.getenv());
  Consumer<Session.Builder> mainSession = session -> {};
  HostClock clock = new ManualClock();
  volatile HangGuard guard = new HangGuard(Duration.ofMinutes(1));
  @Nullable InboxStore store;
  boolean wakes = true;
  boolean approvals = true;

  @GuardedBy("this")
  private @Nullable Path directory;

  static Map<String, String> neutral(Map<String, String> environment) {
    Map<String, String> kept = new HashMap<>(environment);
    kept.keySet().removeIf(name -> name.matches("(?i)SIMMER_.*|PI_.*|AWS_BEDROCK_FORCE_CACHE"));
    return kept;
  }

  Configuration buildConfiguration() {
    environment.putIfAbsent("SIMMER_CALLBACKS_URL", "https://simmer.invalid/callbacks");
    return configuration
        .environment(environment)
        .managedFile(directory().resolve(".no-managed-settings"))
        .build();
  }

  synchronized Path directory() {
    try {
      if (directory == null) {
        directory = Files.createTempDirectory("simmer-test-").toRealPath();
      }
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void deleteDirectory() {
    try {
      if (directory != null && Files.exists(directory)) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
