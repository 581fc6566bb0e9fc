package dev.simmer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.cli.setup.SetupException;
import dev.simmer.host.Host;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.inbox.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line, where every failure becomes one line and an exit code. */
@Command(
    name = "simmer",
    description =
        "Runs an agent's tools. A call blocks only while the prompt cache is safe; then the work"
            + " goes on in the background, and its ending is reported once.",
    footer = "%nTry: simmer run --ttl 33 'echo building; sleep 5; echo done'",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = SimmerCommand.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    abbreviateSynopsis = true,
    sortOptions = false)
final class SimmerCommand {
  private SimmerCommand() {}

  static int execute(Console console, String... arguments) {
    Optional<McpCommand> server = McpCommand.withoutPicocli(console, arguments);
    try {
      return server.isPresent() ? server.get().call() : parseAndExecute(console, arguments);
    } catch (IOException | RuntimeException e) {
      return report(console, e);
    }
  }

  private static int parseAndExecute(Console console, String... arguments) {
    CommandLine line = commandLine(console, arguments);
    configured(line, console)
        .setOut(new PrintWriter(console.rawOut(), true, UTF_8))
        .setParameterExceptionHandler((error, unused) -> reportUsage(console, error))
        .setExecutionExceptionHandler((error, command, parsed) -> report(console, error));
    if (arguments.length == 0) {
      line.usage(console.err());
      return ExitCode.USAGE;
    }
    return line.execute(arguments);
  }

  static CommandLine commandLine(Console console, String... arguments) {
    CommandLine line = new CommandLine(new SimmerCommand());
    commands(console, arguments).forEach(line::addSubcommand);
    return line;
  }

  /** Sets how arguments are read. */
  static CommandLine configured(CommandLine line, Console console) {
    // By default picocli would read an argument that starts with @ as the name of a file of
    // arguments.
    return line.setExpandAtFiles(false)
        .registerConverter(Path.class, path -> Path.of(console.expandHome(path)))
        .setOverwrittenOptionsAllowed(true)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  /**
   * Returns the subcommand that the arguments name, or all of them if they name none. Each one that
   * picocli has to inspect slows start-up.
   */
  private static List<Object> commands(Console console, String[] arguments) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("run", new RunCommand(console));
    all.put("call", new CallCommand(console));
    all.put("mcp", new McpCommand(console));
    all.put("setup", new SetupCommand(console));
    all.put("doctor", new DoctorCommand(console));
    all.put("ps", new PsCommand(console));
    all.put("logs", new LogsCommand(console));
    all.put("stop", new StopCommand(console));
    all.put("stats", new StatsCommand(console));
    all.put("await", new AwaitCommand());
    all.put("ttl", new TtlCommand(console));
    all.put("plugins", new PluginsCommand(console));
    all.put("config", new ConfigCommand(console));
    all.put("jobs", new JobsCommand(console));
    all.put("completion", new CompletionCommand(console));
    Object named = arguments.length == 0 ? null : all.get(arguments[0]);
    all.put("help", new CommandLine.HelpCommand());
    return named != null ? List.of(named) : List.copyOf(all.values());
  }

  /** Returns the error's message up to any URL, because a store's URL may hold a password. */
  static String problem(ParameterException error) {
    return String.valueOf(error.getMessage()).replaceAll("(?is)(jdbc:|://).*", "$1…'");
  }

  private static int reportUsage(Console console, ParameterException error) {
    String command = error.getCommandLine().getCommandSpec().qualifiedName();
    console.tell(problem(error) + ". " + advice(error) + "See " + command + " --help.");
    return ExitCode.USAGE;
  }

  private static String advice(ParameterException error) {
    CommandLine line = error.getCommandLine();
    if (!(error instanceof UnmatchedArgumentException unmatched)) {
      return "";
    }
    if (line.getParent() == null) {
      return "Begin with a command: " + String.join(", ", line.getSubcommands().keySet()) + ". ";
    }
    boolean strayWords = unmatched.getUnmatched().stream().noneMatch(word -> word.startsWith("--"));
    return strayWords && line.getCommand() instanceof RunCommand
        ? "Put the whole command in quotes. "
        : "";
  }

  /** Returns a failure's message, with the name of its class unless it was written for users. */
  static String describe(Exception error) {
    boolean worded =
        isUsage(error) || error instanceof StoreException || error instanceof SetupException;
    return worded ? Objects.toString(error.getMessage()) : error.toString();
  }

  private static boolean isUsage(Exception error) {
    return error instanceof UsageException || error instanceof ConfigurationException;
  }

  private static int report(Console console, Exception error) {
    console.tell(describe(error));
    LoggerFactory.getLogger(SimmerCommand.class).debug("The failure in full", error);
    return isUsage(error) ? ExitCode.USAGE : ExitCode.FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"simmer " + Host.version()};
    }
  }
}
