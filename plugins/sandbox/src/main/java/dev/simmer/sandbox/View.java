package dev.simmer.sandbox;

import dev.simmer.sandbox.Bounds.Listed;
import dev.simmer.sandbox.Rules.Access;
import dev.simmer.sdk.ExtensionContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which files a session's commands see. The settings come first, and the defaults fill in
 * what they leave open. A person's session sees their machine, but little of their home. That of
 * one user among many sees the system's programs alone.
 */
final class View {
  private static final Path TMP = Path.of("/tmp");

  private final Rules rules = new Rules();
  private final OwnFiles own = new OwnFiles();
  private final SystemFiles system = new SystemFiles(rules, own);
  private final Map<String, String> environment;
  private final Path directory;
  private final String home;

  View(Bounds bounds, ExtensionContext session) throws IOException {
    environment = session.childEnvironment();
    directory = session.directory().toRealPath();
    home = canBeHome(Bounds.home(environment)) ? Bounds.home(environment) : TMP.toString();
    applySettings(bounds, session);
    if (Bounds.isForOneOfManyUsers(session)) {
      showToOneOfManyUsers();
    } else {
      showToMachinesOwner();
    }
    system.showSshConfiguration();
  }

  /** Returns the value of {@code HOME}. An account that has no home gets the session's /tmp. */
  String home() {
    return home;
  }

  OwnFiles ownFiles() {
    return own;
  }

  /** Returns bubblewrap's options, given the directory in which the session's own files are. */
  List<String> options(Path ownDirectory) throws IOException {
    return Mounts.options(rules, ownDirectory);
  }

  private void applySettings(Bounds bounds, ExtensionContext session) throws IOException {
    rules.replace(rules.follow(TMP), Access.OWN, own.directory(TMP));
    rules.hide(Path.of("/run"));
    rules.hide(Holder.temporaryDirectory());
    for (Path path : bounds.hidden()) {
      rules.hide(path);
    }
    for (Path path : session.privatePaths()) {
      rules.hide(path);
    }
    rules.allowWriting(session.directory());
    for (Listed listed : bounds.writable()) {
      rules.allowWriting(listed.unchanged());
    }
    for (Listed listed : bounds.readable()) {
      rules.allowReading(listed.unchanged());
    }
    if (bounds.network()) {
      // It is often a link into /run.
      rules.allowReading(Path.of("/etc/resolv.conf"));
    }
  }

  private void showToOneOfManyUsers() throws IOException {
    system.showOnlyPrograms(home);
    // A repository that lies around the user's directory may be the service's own.
    Optional<Repository> repository = Repository.at(directory);
    if (repository.isPresent()) {
      repository.get().allowCommits(rules, path -> rules.is(Access.READ_ONLY, path));
    }
    replaceHome(rules.follow(Path.of(home)));
  }

  private void showToMachinesOwner() throws IOException {
    rules.allowReading(Rules.ROOT);
    // Java and ssh take the home from the account, which may name another than $HOME does.
    Set<Path> homes = new LinkedHashSet<>();
    for (String each : List.of(home, System.getProperty("user.home"))) {
      if (canBeHome(each)) {
        homes.add(rules.follow(Path.of(each)));
      }
    }
    Optional<Repository> repository = enclosingRepository(homes);
    if (repository.isPresent()) {
      repository.get().allowCommits(rules, this::isOwnersAlone);
    }
    for (Path each : homes) {
      boolean hidden = rules.is(Access.HIDDEN, each);
      Home real = new Home(each, rules, own);
      real.hideCredentials();
      replaceHome(each);
      if (!rules.is(Access.OWN, each)) {
        real.hideSettingsThatHoldCredentials();
      }
      if (!hidden && !rules.is(Access.WRITABLE, each)) {
        real.showWhatBuildsNeed(environment);
      }
    }
  }

  /** Looks no further up than the first directory that is hidden, is a home or holds one. */
  private Optional<Repository> enclosingRepository(Set<Path> homes) {
    Optional<Repository> found = Repository.at(directory);
    for (Path top = directory.getParent(); found.isEmpty() && top != null; top = top.getParent()) {
      Path candidate = top;
      if (rules.is(Access.HIDDEN, top)
          || top.equals(TMP)
          || top.getParent() == null
          || homes.stream().anyMatch(each -> each.startsWith(candidate))) {
        break;
      }
      found = Repository.at(top);
    }
    return found;
  }

  /** Returns whether the settings neither hide a path nor let any command write there. */
  private boolean isOwnersAlone(Path real) {
    return !rules.is(Access.HIDDEN, real)
        && !rules.is(Access.WRITABLE, real)
        && !real.toString().contains("/" + Holder.DIRECTORY_PREFIX);
  }

  /** Gives the session an empty home, unless the settings show the real one. */
  private void replaceHome(Path real) {
    boolean listed = rules.has(real) && !rules.is(Access.HIDDEN, real);
    if (!listed && !rules.is(Access.WRITABLE, real)) {
      rules.replace(real, Access.OWN, own.directory(real));
    }
  }

  /** System accounts have homes such as {@code /}, {@code /nonexistent} and {@code /usr/sbin}. */
  private static boolean canBeHome(String path) {
    return path.startsWith("/")
        && !path.matches("/+|/tmp/?|(/usr)?/s?bin/?")
        && Files.isDirectory(Path.of(path));
  }
}
