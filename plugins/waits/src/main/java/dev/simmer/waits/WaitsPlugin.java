package dev.simmer.waits;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolPlugin;
import org.pf4j.Extension;

/**
 * Offers {@code timer}, and {@code wait_for_url} if {@code waits.hosts} lists any host. Both park
 * their jobs, so a wait holds no thread and outlives its host. The plugin is off until {@code
 * waits.enabled} is true.
 *
 * @since 0.3.0
 */
@Extension
public final class WaitsPlugin implements ToolPlugin {
  /** Creates the plugin, which takes everything from the settings. */
  public WaitsPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("waits");
    boolean enabled = settings.flag("enabled", false);
    AllowedHosts hosts = AllowedHosts.from(settings);
    if (enabled) {
      TimerTool.addTo(registry);
    }
    if (enabled && !hosts.entries().isEmpty()) {
      new UrlTool(hosts).addTo(registry);
    }
  }
}
