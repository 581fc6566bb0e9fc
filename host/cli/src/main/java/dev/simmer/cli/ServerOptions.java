package dev.simmer.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The options that {@code simmer setup} passes on to {@code simmer mcp}. */
final class ServerOptions {
  private static final Set<String> SET_BY_SETUP = Set.of("--companion", "--app");
  private static final Set<String> PATHS = Set.of("--config", "--plugins", "--directory", "--store");

  private final Console console;
  private final Map<String, List<String>> values = new LinkedHashMap<>();

  ServerOptions(Console console) {
    this.console = console;
  }

  /** Adds options, in place of any earlier ones with the same names. */
  void add(List<String> words) {
    for (OptionSpec option : parse(words).getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (!SET_BY_SETUP.contains(name)) {
        values.put(name, option.originalStringValues().stream().map(value -> absolute(name, value)).toList());
      }
    }
  }

  /** Returns the options, once it is known that a server would start with them. */
  List<String> checked() {
    List<String> words = new ArrayList<>();
    values.forEach((name, list) -> list.forEach(value -> words.addAll(List.of(name, value))));
    parse(words).<McpCommand>getCommand().checkOptions();
    return words;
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
