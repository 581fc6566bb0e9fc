package dev.simmer.boot.autoconfigure;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.simmer.host.Host;
import dev.simmer.host.config.PluginStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Reloads the host when the files in the folder of plugins have changed, and have then stayed the
 * same for a second. It polls, because a watch service misses what happens on a network disk or
 * behind a link.
 */
final class PluginReloader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PluginReloader.class);

  private final Path folder;
  private final Host host;
  private final ScheduledExecutorService timer;

  // After the constructor, only the timer's thread uses these.
  private Map<Path, List<Object>> loaded;
  private Map<Path, List<Object>> lastSeen;

  PluginReloader(Path folder, Host host) {
    this.folder = folder;
    this.host = host;
    loaded = files();
    lastSeen = loaded;
    logPlugins();
    CustomizableThreadFactory threads = new CustomizableThreadFactory("simmer-plugins-");
    threads.setDaemon(true);
    timer = Executors.newSingleThreadScheduledExecutor(threads);
    var unused = timer.scheduleWithFixedDelay(this::look, 1, 1, SECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void look() {
    Map<Path, List<Object>> now = files();
    if (now.equals(lastSeen) && !now.equals(loaded)) {
      loaded = now;
      reload();
    }
    lastSeen = now;
  }

  private void reload() {
    try {
      host.reload();
      logPlugins();
    } catch (RuntimeException e) {
      LOG.warn("The plugins stay as they were, because the reload failed: {}", e.getMessage());
    }
  }

  private void logPlugins() {
    for (PluginStatus plugin : host.plugins()) {
      if (!plugin.loaded()) {
        LOG.warn("A plugin did not load: {}", plugin);
      } else if (plugin.source().startsWith(folder.normalize().toString())) {
        LOG.info("Loaded plugin {} {}: {}", plugin.id(), plugin.version(), plugin.toolNames());
      }
    }
  }

  private Map<Path, List<Object>> files() {
    Map<Path, List<Object>> files = new HashMap<>();
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : tree.filter(Files::isRegularFile).toList()) {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        files.put(path, Arrays.asList(file.size(), file.lastModifiedTime(), file.fileKey()));
      }
    } catch (IOException | UncheckedIOException e) {
      // If this lasts, it counts as a change, and the reload then names the cause.
      files.put(folder, List.of(e.toString()));
    }
    return files;
  }
}
