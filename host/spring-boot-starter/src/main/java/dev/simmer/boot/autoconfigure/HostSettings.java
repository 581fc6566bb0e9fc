package dev.simmer.boot.autoconfigure;

import dev.simmer.host.config.Configuration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Gives the host every {@code simmer.*} property that is not the starter's own, as a setting. */
final class HostSettings {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("simmer");
  private static final Set<ConfigurationPropertyName> OWN = names("store", "shell", "chat", "mcp");

  /** The bundled settings that are lists, and so may be written with commas as Spring allows. */
  private static final Set<ConfigurationPropertyName> LISTS =
      names(
          "tools.disabled",
          "plugins.required",
          "plugins.trusted",
          "guard.allow",
          "guard.ask",
          "guard.deny",
          "guard.hide-env",
          "guard.mask-env",
          "sandbox.hidden",
          "sandbox.readable",
          "sandbox.variables",
          "sandbox.writable",
          "waits.hosts");

  private HostSettings() {}

  static Configuration of(Environment environment, BeanFactory beans) {
    Map<ConfigurationPropertyName, Boolean> isList = new LinkedHashMap<>();
    for (ConfigurationPropertyName name : namesIn(environment)) {
      boolean item = isItem(name);
      isList.putIfAbsent(item ? name.getParent() : name, item || LISTS.contains(name));
    }
    Binder binder = Binder.get(environment);
    Configuration.Builder settings = Configuration.builder();
    isList.forEach(
        (name, list) -> {
          Bindable<?> type = list ? Bindable.listOf(String.class) : Bindable.of(String.class);
          String key = name.subName(1).toString();
          binder.bind(name, type).ifBound(value -> settings.set(key, value, name.toString()));
        });
    if (SandboxCheck.isAsked(environment)
        && !environment.containsProperty("simmer.sandbox.enabled")) {
      settings.set("sandbox.enabled", true, "simmer.shell.enabled");
    }
    if (CommandSurvival.isDefault(environment, beans)) {
      settings.set("terminal.surviveSeconds", CommandSurvival.SECONDS, "simmer.shell.enabled");
    }
    return settings.build();
  }

  /**
   * Leaves out the variables, since the host reads them itself and knows where their dots belong.
   * Only Spring knows a list's items, such as {@code SIMMER_GUARD_DENY_0}.
   */
  private static List<ConfigurationPropertyName> namesIn(Environment environment) {
    Stream.Builder<ConfigurationPropertyName> names = Stream.builder();
    for (var source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource listed) {
        boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        listed.stream()
            .filter(name -> !variables || (isItem(name) && LISTS.contains(name.getParent())))
            .forEach(names);
      }
    }
    return names
        .build()
        .filter(ROOT::isAncestorOf)
        .filter(name -> OWN.stream().noneMatch(own -> own.isAncestorOf(name)))
        .filter(name -> !name.equals(ConfigurationPropertyName.of(PluginFolder.PROPERTY)))
        .toList();
  }

  private static boolean isItem(ConfigurationPropertyName name) {
    return !name.isEmpty() && name.isNumericIndex(name.getNumberOfElements() - 1);
  }

  private static Set<ConfigurationPropertyName> names(String... keys) {
    return Stream.of(keys).map(ROOT::append).collect(Collectors.toUnmodifiableSet());
  }
}
