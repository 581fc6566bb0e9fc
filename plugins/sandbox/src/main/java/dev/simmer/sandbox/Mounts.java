package dev.simmer.sandbox;

import static java.util.Objects.requireNonNull;

import dev.simmer.sandbox.Rules.Access;
import dev.simmer.sandbox.Rules.Rule;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns {@link Rules} into bubblewrap's options. */
final class Mounts {
  private static final Path DEV = Path.of("/dev");

  private final Map<Path, Rule> mounted = new HashMap<>();
  private final List<String> options = new ArrayList<>();
  private final List<String> finalOptions = new ArrayList<>();

  private Mounts() {}

  /** Returns the options for a command of the session whose own files are in {@code own}. */
  static List<String> options(Rules rules, Path own) throws IOException {
    Mounts mounts = new Mounts();
    mounts.mountRoot(rules.has(Rules.ROOT));
    for (Map.Entry<Path, Rule> entry : rules.all().entrySet()) {
      Rule rule = new Rule(entry.getValue().access(), own.resolve(entry.getValue().source()));
      // The session has no copy of a file that appeared after its first command.
      if (!entry.getKey().equals(Rules.ROOT) && Files.exists(rule.source())) {
        mounts.apply(entry.getKey(), rule);
      }
    }
    HostSockets.paths().forEach(mounts::hideSocket);
    mounts.options.addAll(mounts.finalOptions);
    return mounts.options;
  }

  private void mountRoot(boolean visible) {
    mount(Rules.ROOT, new Rule(visible ? Access.READ_ONLY : Access.HIDDEN, Rules.ROOT));
    Collections.addAll(options, "--dev", "/dev", "--proc", "/proc");
    mounted.put(DEV, new Rule(Access.HIDDEN, DEV));
  }

  private void apply(Path place, Rule rule) throws IOException {
    Path outer = mountHolding(place);
    Rule around = requireNonNull(mounted.get(outer));
    if (isRedundant(place, rule, around.access())) {
      return;
    }
    Path step = outer.resolve(outer.relativize(place).getName(0));
    Path behindStep = around.source().resolve(step.getFileName());
    boolean inOwn = around.access() == Access.OWN;
    if (inOwn && step.equals(place) && rule.access() == Access.LINK) {
      link(behindStep, rule.source());
      return;
    }
    if (inOwn && Files.isSymbolicLink(behindStep)) {
      // A command has left this link, which would lead the mount elsewhere.
      Files.deleteIfExists(behindStep);
    }
    if (step.equals(place) || !(inOwn || around.access() == Access.WRITABLE)) {
      mount(place, rule);
      return;
    }
    // One command could rename a directory on the way, and so mislead the mounts of the next. It
    // cannot rename a mount point.
    if (!inOwn) {
      mount(step, new Rule(Access.WRITABLE, behindStep));
    } else if (step.toString().contains("/.")) {
      // Programs keep their files in directories such as ~/.cache, so those stay writable.
      mount(step, new Rule(Access.OWN, Files.createDirectories(behindStep)));
    } else {
      mount(step, new Rule(Access.HIDDEN, step));
    }
    apply(place, rule);
  }

  private static boolean isRedundant(Path place, Rule rule, Access around) {
    boolean outOfSight = around == Access.HIDDEN || around == Access.OWN;
    return switch (rule.access()) {
      case HIDDEN -> outOfSight;
      case LINK -> !outOfSight;
      case READ_ONLY -> around == Access.READ_ONLY && rule.source().equals(place);
      case WRITABLE, OWN -> false;
    };
  }

  private static void link(Path link, Path target) throws IOException {
    try {
      Files.createSymbolicLink(link, target);
    } catch (FileAlreadyExistsException e) {
      // An earlier command of the session needed it too.
    }
  }

  /** Hides one of the host's sockets, unless it is in a place where commands may write. */
  private void hideSocket(Path path) {
    try {
      Path real = path.toRealPath();
      boolean readOnly =
          requireNonNull(mounted.get(mountHolding(real))).access() == Access.READ_ONLY;
      if (readOnly && !Files.isDirectory(real) && !Files.isRegularFile(real)) {
        mount(real, new Rule(Access.HIDDEN, real));
      }
    } catch (IOException goneOrOutOfReach) {
      // A command cannot connect to it either.
    }
  }

  private Path mountHolding(Path path) {
    return mounted.containsKey(path) ? path : mountHolding(requireNonNull(path.getParent()));
  }

  private void mount(Path path, Rule rule) {
    mounted.put(path, rule);
    String place = path.toString();
    String source = rule.source().toString();
    boolean emptyDirectory = rule.access() == Access.HIDDEN && Files.isDirectory(path);
    options.addAll(
        switch (rule.access()) {
          case READ_ONLY -> List.of("--ro-bind", source, place);
          case WRITABLE, OWN ->
              List.of(rule.source().startsWith(DEV) ? "--dev-bind" : "--bind", source, place);
          case LINK -> List.of("--symlink", source, place);
          case HIDDEN ->
              emptyDirectory ? List.of("--tmpfs", place) : List.of("--ro-bind", "/dev/null", place);
        });
    if (emptyDirectory) {
      // Not yet, because mount points may have to be made inside it.
      Collections.addAll(finalOptions, "--remount-ro", place);
    }
  }
}
