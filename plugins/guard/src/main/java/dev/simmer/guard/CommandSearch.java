package dev.simmer.guard;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the commands of a script that match some patterns, even those that are run indirectly. */
final class CommandSearch {
  record Match(String command, Glob rule) {}

  private final List<Glob> rules;

  CommandSearch(List<Glob> rules) {
    this.rules = List.copyOf(rules);
  }

  /** Returns the first command that each rule matches, in the order of the script. */
  List<Match> matchesIn(Script script) {
    if (rules.isEmpty()) {
      return List.of();
    }
    Map<Glob, Match> found = new LinkedHashMap<>();
    for (ShellCommand command : ShellCommand.allIn(script)) {
      for (Glob rule : rules) {
        if (command.matches(rule)) {
          found.putIfAbsent(rule, new Match(command.toString(), rule));
        }
      }
    }
    return List.copyOf(found.values());
  }
}
