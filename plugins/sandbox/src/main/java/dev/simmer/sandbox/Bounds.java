package dev.simmer.sandbox;

import static java.util.stream.Collectors.joining;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the settings allow a command. */
record Bounds(
    List<Listed> writable,
    List<Listed> readable,
    List<Path> hidden,
    List<String> variables,
    boolean network) {
  private static final Pattern NAMED_LIKE_A_SECRET =
      Pattern.compile("(?i).*(TOKEN|SECRET|PASSWORD|CREDENTIALS|_KEY)");

  /**
   * A path from the settings.
   *
   * @param real where it led when it was read, so that a command cannot redirect it with a link
   */
  record Listed(Path path, Path real) {
    Path unchanged() throws IOException {
      if (!path.toRealPath().equals(real)) {
        throw new IOException(path + " has been replaced with a link.");
      }
      return path;
    }
  }

  /** Returns null if the sandbox is not enabled. */
  static @Nullable Bounds read(Registry registry) {
    Settings settings = registry.settings("sandbox");
    String home = home(registry.environment());
    List<Path> writable = paths(settings, "writable", home);
    List<Path> readable = paths(settings, "readable", home);
    List<Path> hidden = paths(settings, "hidden", home);
    List<String> variables = settings.texts("variables");
    if (!variables.stream().allMatch(name -> name.matches("\\w+"))) {
      throw settings.invalid("variables", "takes whole names, with no * and no value");
    }
    boolean network = settings.flag("network", false);
    if (!settings.flag("enabled", false)) {
      return null;
    }
    return new Bounds(
        existing(settings, "writable", writable),
        existing(settings, "readable", readable),
        hidden,
        variables,
        network);
  }

  /** Returns where the user's stores are by default, which other hosts than this one may use. */
  static Path stateDirectory(Map<String, String> environment) {
    String configured = environment.getOrDefault("XDG_STATE_HOME", "");
    return configured.startsWith("/")
        ? Path.of(configured, "simmer")
        : Path.of(home(environment), ".local/state/simmer");
  }

  static String home(Map<String, String> environment) {
    String home = environment.getOrDefault("HOME", "");
    return home.isEmpty() ? System.getProperty("user.home") : home;
  }

  /** Returns whether the session is that of one user among many, to whom the machine is closed. */
  static boolean isForOneOfManyUsers(ExtensionContext session) {
    return session.attribute(Attribute.USER).isPresent();
  }

  private static List<Path> paths(Settings settings, String key, String home) {
    List<Path> paths = new ArrayList<>();
    for (String text : settings.texts(key)) {
      String path = (text + "/").startsWith("~/") ? home + text.substring(1) : text;
      // A pattern would match nothing, and so leave visible what it was meant to hide.
      if (!path.startsWith("/") || path.matches("(?s).*[*$\0].*")) {
        throw settings.invalid(key, "takes paths that start with / or ~/, with no * and no $");
      }
      paths.add(Path.of(path));
    }
    return List.copyOf(paths);
  }

  private static List<Listed> existing(Settings settings, String key, List<Path> paths) {
    List<Listed> listed = new ArrayList<>();
    for (Path path : paths) {
      try {
        listed.add(new Listed(path, path.toRealPath()));
      } catch (IOException e) {
        throw settings.invalid(key, "names " + path + ", which is missing or out of reach");
      }
    }
    return List.copyOf(listed);
  }

  /** Variables that start with {@code SIMMER_} are among the sources of settings. */
  boolean withholds(String variable) {
    return !variables.contains(variable)
        && (variable.startsWith("SIMMER_") || NAMED_LIKE_A_SECRET.matcher(variable).matches());
  }

  /** Returns what the model is told. */
  String describe(ExtensionContext session) {
    return "Commands run in a sandbox. They can write in "
        + session.directory()
        + listed(", ", writable.stream().map(Listed::path).toList())
        + ". Whatever else they can write, such as /tmp, lasts only for this session. "
        + (isForOneOfManyUsers(session)
            ? "Of the machine they see only the system's programs"
            : "Of the user's home they see only development tools and their caches")
        + listed(", and also ", readable.stream().map(Listed::path).toList())
        + listed(". They cannot see anything else in ", hidden)
        + ". "
        + (network
            ? "They can use the network."
            : "They have no network, but can reach each other's servers on localhost.")
        + " If a task needs more, tell the user instead of working around these bounds.";
  }

  private static String listed(String lead, List<Path> paths) {
    return paths.isEmpty() ? "" : lead + paths.stream().map(Path::toString).collect(joining(", "));
  }
}
