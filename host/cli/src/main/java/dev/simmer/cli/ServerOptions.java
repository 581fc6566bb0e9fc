package dev.simmer.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The options that {@code simmer setup} passes on to {@code simmer mcp}. */
final class ServerOptions {
  private static final Set<String> SET_BY_SETUP = Set.of("--companion", "--app");
  private static final Set<String> PATHS =
      Set.of("--config", "--plugins", "--directory", "--store");

  private static final Set<String> OF_STORE = Set.of("--session", "--store", "--application");

  private final Console console;
  private final Map<String, List<String>> values = new LinkedHashMap<>();

  private ServerOptions(Console console) {
    this.console = console;
  }

  /** Returns the options in the command by which an application starts the server. */
  static ServerOptions of(List<String> command, Console console) {
    ServerOptions options = new ServerOptions(console);
    options.add(command.stream().dropWhile(word -> !word.equals("mcp")).skip(1).toList());
    return options;
  }

  /** Adds options, in place of any earlier ones with the same names. */
  void add(List<String> words) {
    for (OptionSpec option : parse(words).getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (!SET_BY_SETUP.contains(name)) {
        values.put(name, wordsFor(option));
      }
    }
  }

  /** Takes an option out, and returns whether it was there. */
  boolean remove(String name) {
    return values.remove(name) != null;
  }

  List<String> words() {
    return values.values().stream().flatMap(List::stream).toList();
  }

  /** Returns the words for a trial of the server, which must not take over a stored session. */
  List<String> withoutStore() {
    return values.values().stream()
        .filter(words -> !OF_STORE.contains(words.get(0)))
        .flatMap(List::stream)
        .toList();
  }

  McpCommand command() {
    return parse(words()).getCommand();
  }

  private List<String> wordsFor(OptionSpec option) {
    String name = option.longestName();
    return option.typeInfo().isBoolean()
        ? List.of(name)
        : option.originalStringValues().stream()
            .flatMap(value -> Stream.of(name, absolute(name, value)))
            .toList();
  }

  /** The application starts the server in each project's directory, not in this one. */
  private String absolute(String name, String value) {
    return PATHS.contains(name) && !value.startsWith("jdbc:") && !value.contains("://")
        ? Path.of(console.expandHome(value)).toAbsolutePath().toString()
        : value;
  }

  private CommandLine parse(List<String> words) {
    CommandLine line = SimmerCommand.configured(new CommandLine(new McpCommand(console)), console);
    try {
      line.parseArgs(words.toArray(String[]::new));
      return line;
    } catch (CommandLine.ParameterException e) {
      throw new UsageException(SimmerCommand.problem(e) + ". See simmer mcp --help.");
    }
  }
}
