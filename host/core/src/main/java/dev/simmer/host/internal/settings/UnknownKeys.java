package dev.simmer.host.internal.settings;

import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells a misspelt setting, which could leave a guard off, from a name that is meant for a plugin
 * that is not loaded or for another program.
 *
 * @param known every key that has been read, sorted
 * @param pluginKeys those of them that plugins have read
 */
record UnknownKeys(Set<String> known, Set<String> pluginKeys, Predicate<String> isSetInCode) {

  /** Throws {@link ConfigurationException} for a mistake, and returns warnings about the rest. */
  List<String> check(Layer layer) {
    List<String> warnings = new ArrayList<>();
    for (Setting entry : layer.entries()) {
      if (layer.variables()) {
        checkVariable(entry);
      } else if (!isKnown(entry)) {
        String key = entry.key().replaceFirst("\\.$", "");
        if (layer.kind() != Layer.Kind.USER_FILE || !isAnotherPlugins(entry.key())) {
          throw new ConfigurationException(entry.origin() + ": " + explain(key));
        }
        warnings.add(
            "%s: the section %s is ignored, because no plugin that reads it is loaded"
                .formatted(entry.origin(), section(key)));
      }
    }
    return warnings;
  }

  private boolean isKnown(Setting entry) {
    String folded = Names.fold(entry.key());
    String asSection = folded.replaceFirst("\\.?$", ".");
    return known.stream()
        .map(Names::fold)
        .anyMatch(
            key -> key.equals(folded) || (entry.value() == null && key.startsWith(asSection)));
  }

  private boolean isAnotherPlugins(String key) {
    return key.contains(".")
        && known.stream().noneMatch(other -> Names.same(section(other), section(key)))
        && Names.mistyped(key, known).isEmpty();
  }

  private void checkVariable(Setting variable) {
    // Spring Boot spells a list as NAME_0, NAME_1, and has then passed the whole list on.
    String list = variable.key().replaceFirst("_\\d+_?$", "");
    for (String key : known) {
      String name = key.replace(".", "");
      if (Names.same(name, variable.key()) || (Names.same(name, list) && isSetInCode.test(key))) {
        return;
      }
    }
    Optional<String> meant =
        Names.nearlyNamedBy(variable.key(), known).or(() -> keyOfSection(variable.origin()));
    if (meant.isPresent()) {
      throw new ConfigurationException(
          "%s names no setting; did you mean %s?"
              .formatted(variable.origin(), Layer.variableFor(meant.get())));
    }
  }

  /** Returns a key of the loaded plugin in whose section the variable is. */
  private Optional<String> keyOfSection(String variable) {
    return Names.closest(
        variable,
        pluginKeys.stream()
            .filter(key -> (variable + "_").startsWith(Layer.variableFor(section(key)) + "_"))
            .sorted()
            .toList());
  }

  private String explain(String key) {
    String folded = Names.fold(key);
    for (String other : known) {
      if (Names.fold(other).startsWith(folded + ".")) {
        return key + " is a section; set a key in it, such as " + other;
      }
      if ((folded + ".").startsWith(Names.fold(other) + ".")) {
        return other + " cannot be an object";
      }
    }
    return "unknown setting " + key + Names.suggestion(key, known);
  }

  private static String section(String key) {
    return key.split("\\.", 2)[0];
  }
}
