package dev.simmer.terminal.internal.remote;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.RemoteLauncher;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.ToolException;
import dev.simmer.terminal.internal.engine.Launcher;
import dev.simmer.terminal.internal.engine.Remotes;
import dev.simmer.terminal.internal.engine.Site;
import dev.simmer.terminal.internal.engine.Threads;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Chooses a session's remote: its own, or else the one in the settings. A checkpoint never says how
 * to reach a remote, so nothing in a store can make a host run a program.
 */
public final class ConfiguredRemotes implements Remotes {
  /** How long a command lives without a host if {@code terminal.surviveSeconds} is 0. */
  private static final Duration GRACE = Duration.ofSeconds(20);

  private static final int CLOSING_MILLIS = 3000;

  /** Even as a session's own, these name places on the host's machine. */
  private static final Set<String> LOCAL_PLACES = Set.of("HOME", "PATH", "TMPDIR");

  private final List<String> command;
  private final Optional<String> launcherName;
  private final Optional<String> directory;
  private final List<String> variables;
  private final Duration survival;
  private final Map<String, String> hostsEnvironment;

  /** By the remote's command, or for a plugin's launcher by the session. */
  private final Map<Object, Link> links = new ConcurrentHashMap<>();

  /** Reads the settings. It connects to nothing until a command needs it. */
  public ConfiguredRemotes(
      Settings settings, Duration survival, Map<String, String> hostsEnvironment) {
    command = settings.texts("remote");
    launcherName = settings.text("remoteLauncher");
    directory = settings.text("remoteDirectory");
    variables = settings.texts("remoteVariables");
    this.survival = survival;
    this.hostsEnvironment = hostsEnvironment;
    if (!command.isEmpty() && launcherName.isPresent()) {
      throw settings.invalid("remoteLauncher", "cannot be set together with terminal.remote");
    }
    if (command.size() == 1 && command.get(0).contains(" ") && !new File(command.get(0)).isFile()) {
      throw settings.invalid("remote", "must list its words apart, as in [\"ssh\", \"build-7\"]");
    }
  }

  /** Returns the section of the system prompt. */
  public String describe(ExtensionContext session) {
    return hasRemote(session)
        ? "The bash and process tools run commands on another machine or in a container, which may not have the files that other tools see."
        : "";
  }

  @Override
  public Optional<Site> site(ExtensionContext session) throws IOException, InterruptedException {
    if (!hasRemote(session)) {
      return Optional.empty();
    }
    Link link = link(session);
    FarSide far = link.connect();
    Map<String, String> environment = new HashMap<>(session.ownEnvironment());
    environment.keySet().removeAll(LOCAL_PLACES);
    Map<String, String> inherited = session.childEnvironment();
    for (String name : variables) {
      Optional.ofNullable(inherited.get(name)).ifPresent(value -> environment.put(name, value));
    }
    far.variables().forEach(environment::putIfAbsent);
    String start = Site.resolve(far.directory(), environment.get("HOME"), directory.orElse(null));
    return Optional.of(new RemoteSite(launcher(link), start, environment));
  }

  @Override
  public Optional<Launcher> adopter(ExtensionContext session, Map<String, String> saved)
      throws IOException {
    if (!saved.containsKey(RemoteShell.SAVED_ID)) {
      return Optional.empty();
    }
    if (!hasRemote(session)) {
      throw new ToolException("It runs on a remote, and on this host its session has none.");
    }
    return Optional.of(launcher(link(session)));
  }

  private boolean hasRemote(ExtensionContext session) {
    return session.attribute(Attribute.REMOTE).isPresent()
        || !command.isEmpty()
        || launcherName.isPresent();
  }

  private Launcher launcher(Link link) {
    return new LinkLauncher(link, !survival.isZero());
  }

  private Link link(ExtensionContext session) throws IOException {
    Optional<List<String>> own = session.attribute(Attribute.REMOTE);
    if (own.isEmpty() && launcherName.isPresent()) {
      return link(session, () -> start(launcherName.get(), session));
    }
    List<String> line = List.copyOf(own.orElse(command));
    if (line.isEmpty()) {
      throw new IOException("the session's remote is an empty command.");
    }
    return link(line, () -> start(line));
  }

  private Link link(Object key, Link.Dialer dialer) {
    Duration patience = survival.isZero() ? GRACE : survival;
    return links.computeIfAbsent(
        key, unused -> new Link(dialer, patience, resting -> links.remove(key, resting)));
  }

  private static Process start(String name, ExtensionContext session) throws IOException {
    RemoteLauncher launcher =
        session
            .launcher(name)
            .orElseThrow(
                () ->
                    new IOException(
                        "terminal.remoteLauncher is " + name + ", which no plugin offers."));
    // The thread is the link's own, and runs no other plugin's code.
    Thread.currentThread().setContextClassLoader(launcher.getClass().getClassLoader());
    return launcher.start(session, FarScripts.PROGRAM);
  }

  /** The remote's command is the user's own, and needs variables such as {@code SSH_AUTH_SOCK}. */
  private Process start(List<String> line) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(line.stream(), FarScripts.PROGRAM.stream()).toList());
    Map<String, String> environment = builder.environment();
    // Setting a variable again would encode its value anew, which loses bytes under LANG=C.
    environment.keySet().retainAll(hostsEnvironment.keySet());
    hostsEnvironment.forEach(
        (name, value) -> {
          if (!value.equals(environment.get(name))) {
            environment.put(name, value);
          }
        });
    return builder.start();
  }

  @Override
  public void close() {
    long deadline = Threads.nowMillis() + CLOSING_MILLIS;
    links.values().forEach(link -> link.close(deadline));
  }
}
