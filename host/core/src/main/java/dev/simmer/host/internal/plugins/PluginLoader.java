package dev.simmer.host.internal.plugins;

import dev.simmer.host.config.Configuration;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.sdk.ToolPlugin;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Loads a host's settings and plugins, at start-up and at each reload. Thread-safe.
 *
 * <p>If two plugins claim the same id or name, the first to load keeps it. Instances load first,
 * then bundled plugins, then outside ones. So a jar dropped into a directory can displace neither
 * the guard nor {@code bash}.
 */
public final class PluginLoader implements AutoCloseable {
  private final Configuration configuration;
  private final List<Path> bundledDirectories;
  private final List<Path> outsideDirectories;
  private final List<ToolPlugin> instances;
  private final Set<String> reservedToolNames;
  private final KeptLoaders kept = new KeptLoaders();
  private List<PluginStatus> latest = List.of();
  private boolean closed;

  /** Creates a loader. Nothing is read yet. */
  public PluginLoader(
      Configuration configuration,
      List<Path> bundledDirectories,
      List<Path> outsideDirectories,
      List<ToolPlugin> instances,
      Set<String> reservedToolNames) {
    this.configuration = configuration;
    this.bundledDirectories = List.copyOf(bundledDirectories);
    this.outsideDirectories = List.copyOf(outsideDirectories);
    this.instances = List.copyOf(instances);
    this.reservedToolNames = Set.copyOf(reservedToolNames);
  }

  /**
   * Reads the settings and plugins afresh. The caller owns the result's one reference.
   *
   * @throws ConfigurationException for a bad setting, or a broken plugin that is an instance, is
   *     required, has settings or was loaded last time. Earlier generations are untouched.
   */
  public synchronized Generation load() {
    if (closed) {
      throw new IllegalStateException("The plugin loader is closed");
    }
    Load load = new Load(configuration, reservedToolNames, kept);
    try {
      List<PluginSource> sources = PluginSource.findAll(bundledDirectories, outsideDirectories);
      instances.forEach(load::add);
      load.addAll(sources);
      load.checkNothingBrokeSince(latest);
      Generation generation = load.finish();
      latest = generation.statuses();
      return generation;
    } catch (ConfigurationException e) {
      ConfigurationException masked = load.masked(e);
      load.abandon();
      throw masked;
    } catch (RuntimeException | Error e) {
      load.abandon();
      throw e;
    }
  }

  /**
   * Closes the class loaders that reloads share. Each generation still works until it is released.
   */
  @Override
  public synchronized void close() {
    closed = true;
    kept.close();
  }
}
