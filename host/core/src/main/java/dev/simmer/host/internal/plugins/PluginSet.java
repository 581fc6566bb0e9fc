package dev.simmer.host.internal.plugins;

import static dev.simmer.host.internal.settings.HostSettings.CACHE_POLICY;
import static dev.simmer.host.internal.settings.HostSettings.FIXED_POLICY;
import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The plugins that one load has accepted, which never include two tools or policies of one name.
 */
final class PluginSet {
  private final List<LoadedPlugin> plugins = new ArrayList<>();
  private final Set<String> reservedToolNames;

  PluginSet(Set<String> reservedToolNames) {
    this.reservedToolNames = reservedToolNames;
  }

  /** Accepts a plugin, or throws {@link PluginProblem} and takes nothing from it. */
  void add(LoadedPlugin plugin) {
    Registration offered = plugin.registration();
    checkFree("tool", offered, each -> each.tools, reservedToolNames);
    checkFree(
        "wait policy", offered, each -> each.waitPolicies, Set.of(CACHE_POLICY, FIXED_POLICY));
    checkFree("lifetime resolver", offered, each -> each.lifetimeResolvers, Set.of());
    checkFree("refresh policy", offered, each -> each.refreshPolicies, Set.of());
    checkFree("resumer", offered, each -> each.resumers, Set.of());
    checkFree("launcher", offered, each -> each.launchers, Set.of());
    plugins.add(plugin);
  }

  private void checkFree(
      String kind,
      Registration offered,
      Function<Registration, Map<String, ?>> names,
      Set<String> reserved) {
    for (String name : names.apply(offered).keySet()) {
      String taken = "the " + kind + " name " + name + " is taken by ";
      if (reserved.contains(name)) {
        throw new PluginProblem(taken + "the host");
      }
      for (LoadedPlugin owner : plugins) {
        if (names.apply(owner.registration()).containsKey(name)) {
          throw new PluginProblem(taken + "the plugin " + owner.identity().id());
        }
      }
    }
  }

  Optional<PluginIdentity> find(String id) {
    return stream().map(LoadedPlugin::identity).filter(each -> each.id().equals(id)).findFirst();
  }

  List<String> ids() {
    return stream().map(plugin -> plugin.identity().id()).toList();
  }

  /** Returns the plugins in the order of their ids. */
  Stream<LoadedPlugin> stream() {
    return plugins.stream().sorted(comparing(plugin -> plugin.identity().id()));
  }

  <T> List<T> listed(Function<Registration, List<T>> part) {
    return stream().flatMap(plugin -> part.apply(plugin.registration()).stream()).toList();
  }

  <T> NavigableMap<String, T> named(Function<Registration, Map<String, T>> part) {
    NavigableMap<String, T> all = new TreeMap<>();
    plugins.forEach(plugin -> all.putAll(part.apply(plugin.registration())));
    return all;
  }

  void close() {
    for (int i = plugins.size() - 1; i >= 0; i--) {
      plugins.get(i).registration().close();
    }
  }
}
