package dev.simmer.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.simmer.cli.rules.ApplicationRules;
import dev.simmer.cli.rules.Surroundings;
import dev.simmer.cli.servers.PersonSocket;
import dev.simmer.cli.setup.Application;
import dev.simmer.cli.stats.StatsPlugin;
import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.ConfigurationException;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.mcp.McpEndpoint;
import dev.simmer.ttl.PromptCache;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "mcp",
    description = {
      "Serves every plugin's tools over MCP, on standard input and output or over HTTP.",
      "At the end of input it stops its jobs, except those that a store lets resume, and exits."
    },
    footer = "")
final class McpCommand implements Callable<Integer> {
  /** Many clients give up on a call after 60 s. */
  private static final Duration USUAL_CALL_LIMIT = Duration.ofSeconds(50);

  /**
   * A coding agent does all that these do with bash and jobs, and pays for them in each request.
   */
  private static final Set<String> SPARE_TOOLS = Set.of("bash_resize", "kill_bash", "process");

  /** Work that can wait leaves the processor to the first reply for this long. */
  private static final Duration TIME_FOR_FIRST_REPLY = Duration.ofMillis(200);

  private final Console console;

  @Option(
      names = "--http",
      paramLabel = "[HOST:]PORT",
      converter = ListenAddress.class,
      description =
          "Serves at /mcp, to clients that send the setting mcp.token. The host is 127.0.0.1 by default.")
  private @Nullable InetSocketAddress http;

  @Option(
      names = "--call-limit",
      paramLabel = "SECONDS",
      converter = Seconds.class,
      description =
          "The longest that a call blocks. Keep it under the client's timeout. By default it suits the client, or is 50.")
  private @Nullable Duration callLimit;

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "Where commands run. By default, here or in the client's first root.")
  private @Nullable Path directory;

  @Option(
      names = "--companion",
      description = "Says that the client runs simmer await, so the model may end its turn.")
  private boolean companion;

  @Option(
      names = "--app",
      paramLabel = "APP",
      description =
          "The coding agent that starts the server. Its rules and its sandbox hold for commands.")
  private @Nullable Application application;

  @Option(
      names = "--all-tools",
      description = "With --app, also offers process, kill_bash and bash_resize.")
  private boolean allTools;

  @Option(
      names = "--keep-warm",
      description =
          "Has the companion renew the cache during a long job, with the model's tokens. Implies --companion.")
  private boolean keepWarm;

  @Mixin private final SessionOptions options = new SessionOptions();

  McpCommand(Console console) {
    this.console = console;
  }

  /**
   * Returns the command if its arguments are those that clients usually give. Loading picocli would
   * take a quarter of the time to the first reply, for which a client may wait only seconds.
   */
  static Optional<McpCommand> withoutPicocli(Console console, String... arguments) {
    Matcher usual =
        Pattern.compile(
                "mcp(\0--companion)?(?:\0--app\0(claude|codex|gemini|opencode|pi))?(?:\0--call-limit\0([1-9][0-9]{0,3}))?")
            .matcher(String.join("\0", arguments));
    if (!usual.matches()) {
      return Optional.empty();
    }
    McpCommand command = new McpCommand(console);
    command.companion = usual.group(1) != null;
    command.callLimit =
        usual.group(3) == null ? null : Duration.ofSeconds(Long.parseLong(usual.group(3)));
    command.application =
        usual.group(2) == null ? null : Application.valueOf(Ascii.toUpperCase(usual.group(2)));
    return Optional.of(command);
  }

  SessionOptions options() {
    return options;
  }

  /** Throws what would keep the server from starting, other than a failure of its store. */
  void checkOptions() {
    if (http != null) {
      throw new UsageException("--http is for a server that you start, not the application.");
    }
    checkDirectory();
    try (Host trial = options.host(console).build()) {
      var unused = options.session(trial);
      checkKeepWarm(trial);
    }
  }

  @Override
  public Integer call() throws IOException {
    checkDirectory();
    return http == null ? serveStreams() : serveHttp(http);
  }

  private int serveHttp(InetSocketAddress address) {
    if (companion || keepWarm || application != null) {
      throw new UsageException(
          "--companion, --keep-warm and --app need an application that starts the server, so they"
              + " do not go with --http.");
    } else if (options.store().namedSession().isPresent()) {
      throw new UsageException(
          "--session does not go with --http. Give --store, and name a session in the client's URL:"
              + " /mcp?session=NAME.");
    }
    Path here = requireNonNullElse(directory, Path.of(""));
    return new McpOverHttp(console, options, address, Optional.ofNullable(callLimit), here).serve();
  }

  private int serveStreams() throws IOException {
    McpEndpoint.Builder endpoint =
        McpEndpoint.builder().fitCallLimit(callLimit == null).followRoots(directory == null);
    endpoint.serveAwait(Installation.registrations(), companion || keepWarm).keepWarm(keepWarm);
    Surroundings around = Surroundings.ofProcess(console.environment());
    Optional<Application> starter =
        Optional.ofNullable(application).or(() -> Application.ofCommandLine(around.commandLine()));
    Optional<ApplicationRules> rules = starter.flatMap(known -> rules(known, around, endpoint));
    if (rules.isPresent()) {
      options.add(rules.get(), rules.get().sandboxSettings(() -> options.settings(console)));
    }
    options.add(new StatsPlugin(), List.of());
    try (Services services = Services.start(options, console)) {
      checkKeepWarm(services.host());
      rules.ifPresent(followed -> followed.started(services.host()));
      Session session =
          withTools(options.session(services.host()), services.host())
              .callLimit(requireNonNullElse(callLimit, USUAL_CALL_LIMIT))
              .directory(requireNonNullElse(directory, Path.of("")))
              .onApproval(endpoint.approvalHandler())
              .open();
      services.releaseAtClose(session);
      PersonSocket person =
          new PersonSocket(
              session,
              starter.map(Application::toString).orElse("-"),
              () -> reloadIfUnnoticed(services.host(), session));
      services
          .host()
          .clock()
          .schedule(TIME_FOR_FIRST_REPLY, () -> person.listenIn(Installation.sockets()));
      endpoint.serve(
          services.host(), session, console.in(), Preload.jacksonAfterReply(console.rawOut()));
      return ExitCode.OK;
    }
  }

  private Session.Builder withTools(Session.Builder session, Host host) {
    if (application == null || allTools) {
      return session;
    }
    Stream<String> names = host.plugins().stream().flatMap(plugin -> plugin.toolNames().stream());
    return session.tools(
        Stream.concat(names, Stream.of("jobs"))
            .filter(name -> !SPARE_TOOLS.contains(name))
            .toList());
  }

  /** Without prices, the option would quietly do nothing. */
  private void checkKeepWarm(Host host) {
    if (!keepWarm) {
      return;
    }
    boolean listed =
        options
            .model()
            .flatMap(model -> PromptCache.prices(model, PromptCache.PROMPT_CACHE_TTL_SHORT_SECONDS))
            .isPresent();
    boolean set =
        Services.isSet(host, "promptCache.readCost")
            && Services.isSet(host, "promptCache.writeCost");
    if (!listed && !set) {
      throw new UsageException(
          "--keep-warm needs the cache's prices. Give a --model that Simmer knows, or the settings"
              + " promptCache.readCost and promptCache.writeCost.");
    }
  }

  private void checkDirectory() {
    if (directory != null && !Files.isDirectory(directory)) {
      throw new UsageException("--directory: " + directory + " is not a directory.");
    }
  }

  /**
   * Takes up changed plugins if the model's tools stay the same, since a change to those would lose
   * the prompt cache.
   */
  private boolean reloadIfUnnoticed(Host host, Session session) {
    try (Host trial = options.host(console).build();
        Session fresh = withTools(trial.newSession(), trial).open()) {
      if (!asTheModelSees(fresh).equals(asTheModelSees(session))) {
        return false;
      }
      host.reload();
      return sources(host).equals(sources(trial));
    } catch (ConfigurationException e) {
      return false;
    }
  }

  private static List<List<String>> asTheModelSees(Session session) {
    return session.tools().stream()
        .map(tool -> List.of(tool.name(), tool.description(), tool.inputSchema()))
        .toList();
  }

  private static List<String> sources(Host host) {
    return host.plugins().stream().map(PluginStatus::source).toList();
  }

  private static Optional<ApplicationRules> rules(
      Application starter, Surroundings around, McpEndpoint.Builder endpoint) {
    return switch (starter) {
      case CLAUDE -> Optional.of(ApplicationRules.ofClaude(around));
      case CODEX -> Optional.of(ApplicationRules.ofCodex(around, endpoint));
      case GEMINI -> Optional.of(ApplicationRules.ofGemini(around));
      case OPENCODE -> Optional.of(ApplicationRules.ofOpencode(around));
      // The rules of pi are code, so its extension applies them.
      case PI -> Optional.empty();
    };
  }
}
