package dev.simmer.guard;

import static java.util.Map.entry;

import dev.simmer.guard.Options.Next;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds a subcommand behind the options that come before it, so that the rule {@code git push *}
 * covers {@code git -C app push}. An allow-list does not use this, because such an option can make
 * a program do anything.
 */
final class Subcommands {
  private static final Options UNKNOWN = Options.of("", "", "", "");

  /** After an option that is not known, the next word may be its value or the subcommand. */
  private static final Map<String, Options> KNOWN =
      Map.ofEntries(
          entry("cargo", Options.of("qv", "CZ", "frozen locked offline quiet verbose", "config")),
          entry("docker", Options.of("D", "cHl", "debug tls tlsverify", "config context host")),
          entry(
              "git",
              Options.of(
                  "pP",
                  "Cc",
                  "bare literal-pathspecs no-advice no-optional-locks no-pager no-replace-objects"
                      + " paginate",
                  "config-env git-dir namespace work-tree")),
          entry("helm", Options.of("", "n", "debug", "kube-context kubeconfig namespace")),
          entry("kubectl", Options.of("", "ns", "", "cluster context kubeconfig namespace")),
          entry("npm", Options.of("gqsy", "Cw", "global offline quiet silent", "prefix workspace")),
          entry("systemctl", Options.of("q", "HM", "no-pager now quiet system user", "host")));

  private static final int MAX_READINGS = 16;

  private Subcommands() {}

  /** Returns whether the rule covers the command, as it is or without some leading options. */
  static boolean covers(Glob rule, SimpleCommand command) {
    if (rule.covers(command)) {
      return true;
    }
    List<String> named = rule.leadingWords();
    if (named.isEmpty() || !named.get(0).equals(command.words().get(0))) {
      return false;
    }
    Options options = KNOWN.getOrDefault(command.program(), UNKNOWN);
    List<SimpleCommand> readings = List.of(command);
    for (int place = 1; place < named.size(); place++) {
      List<SimpleCommand> next = new ArrayList<>();
      for (SimpleCommand reading : readings) {
        collect(reading, place, new Glob(named.get(place)), options, next);
      }
      readings = next;
    }
    return readings.stream().anyMatch(rule::covers);
  }

  /** Adds each reading of the command in which only options came before {@code subcommand}. */
  private static void collect(
      SimpleCommand command,
      int place,
      Glob subcommand,
      Options options,
      List<SimpleCommand> found) {
    List<String> words = command.words();
    Next next = Next.NOT_ITS_VALUE;
    for (int i = place; i < words.size(); i++) {
      String word = words.get(i);
      Next role = next;
      next = Next.NOT_ITS_VALUE;
      if (role == Next.ITS_VALUE) {
        continue;
      }
      if (word.startsWith("-")) {
        next = word.contains("=") ? Next.NOT_ITS_VALUE : options.after(word);
      } else if (!word.startsWith("+")) {
        if (subcommand.matches(word)) {
          if (found.size() == MAX_READINGS) {
            throw Script.tooDeep();
          }
          found.add(command.without(place, i));
        }
        if (role != Next.UNKNOWN) {
          return;
        }
      }
    }
  }
}
