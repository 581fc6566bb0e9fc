package dev.simmer.host.internal.toolbox;

import com.google.common.collect.Maps;
import dev.simmer.host.internal.output.masking.Secrets;
import dev.simmer.host.internal.plugins.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What sets one session's toolbox apart from the others'.
 *
 * @param variables what its commands get on top of the host's environment
 * @param secretNames those of the variables that were declared to be secrets
 * @param tools the names of the tools that it may use
 */
public record SessionScope(
    Map<String, String> variables, Set<String> secretNames, Predicate<String> tools) {
  private static final Pattern SECRET_BY_NAME =
      Pattern.compile("(?i)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(^|_|API)KEY)$");

  /**
   * A shorter value, such as {@code true}, is hardly a secret, and masking it would spoil output.
   */
  private static final int SHORTEST_GUESSED = 8;

  /** Returns what the session masks: the host's secrets, and its own. */
  public Secrets secretsWith(Generation generation) {
    List<String> values = new ArrayList<>(generation.secrets());
    values.addAll(Maps.filterKeys(generation.addedVariables(), generation::masks).values());
    values.addAll(
        Maps.filterKeys(variables, name -> isSecret(name) || generation.masks(name)).values());
    return Secrets.of(values);
  }

  boolean isSecret(String name) {
    return secretNames.contains(name)
        || (variables.getOrDefault(name, "").length() >= SHORTEST_GUESSED
            && SECRET_BY_NAME.matcher(name).find());
  }

  @Override
  public String toString() {
    return variables.keySet().toString();
  }
}
