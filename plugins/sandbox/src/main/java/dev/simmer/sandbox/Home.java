package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.simmer.sandbox.Rules.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Shows a session what builds need of a person's home directory: tools, their caches and their
 * settings. Nothing else of it is shown, unless the sandbox's settings say so.
 */
record Home(Path directory, Rules rules, OwnFiles own) {
  private static final String TOOLS =
      """
      .asdf .bun/bin .cargo/bin .deno/bin .gradle/jdks .jdks .jenv .nvm .pyenv .rbenv .rustup .rvm
      .sdkman .volta .local/bin .local/lib .local/pipx .local/share/fnm .local/share/mise
      .local/share/pipx .local/share/uv/python .local/share/uv/tools .npm-global .conda/envs
      .venv .virtualenvs
      """;

  private static final String CACHES =
      """
      .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .ivy2/cache .cache/coursier
      .npm/_cacache .npm/_npx .cache/node .cache/node-gyp .cache/yarn .cache/pnpm .yarn/berry
      .local/share/pnpm .bun/install .cache/ms-playwright .cache/pip .cache/uv .cache/pypoetry
      .cache/pre-commit .cargo/registry .cargo/git go/pkg .nuget/packages
      """;

  /**
   * A cache is of no use without these, since it knows each file by the server that it came from.
   */
  private static final String SETTINGS =
      """
      .gitconfig* .gitignore* .gitattributes .config/git/config* .config/git/ignore
      .config/git/attributes .m2/settings.xml .m2/toolchains.xml .npmrc .yarnrc* .pip/pip.conf
      .config/pip/pip.conf .config/uv/uv.toml .cargo/config* .config/go/env .tool-versions
      .config/mise/config.toml
      """;

  /** These stay hidden even where the whole home is shown, as to a session that works in it. */
  private static final String CREDENTIALS =
      """
      .ssh .gnupg .aws .azure .kube .docker .pgpass .my.cnf .netrc .git-credentials .pypirc
      .password-store .config/gh .config/gcloud .config/git/credentials .cargo/credentials*
      .local/share/keyrings .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json
      """;

  private static final String SECRET_KEY =
      "[\\w.-]*?(?:token|password|passphrase|secret|_auth|authident|apikey|extraheader)";

  /**
   * Matches Maven's servers, an element or a line that is named like a secret, and a URL's user.
   */
  private static final Pattern CREDENTIAL_IN_SETTINGS =
      Pattern.compile(
          "(?im)<(servers|%1$s)>(?s:.*?)</\\1>|^[^<=\\n]*?%1$s\"?[ \\t]*[=: ].*|(?<=https?://)[^/\\s]+@"
              .formatted(SECRET_KEY));

  /** Adds the rules. {@code environment} says where further tools are. */
  void showWhatBuildsNeed(Map<String, String> environment) throws IOException {
    for (Path cache : Globs.find(directory, CACHES)) {
      if (mayShow(cache) && Files.isDirectory(cache)) {
        rules.replace(cache, Access.WRITABLE, own.overlay(cache.toRealPath()));
      }
    }
    for (Path tool : Globs.find(directory, TOOLS)) {
      showReadOnly(tool);
    }
    String places = environment.get("PATH") + ":" + environment.get("JAVA_HOME") + "/bin";
    for (String place : places.split(":", -1)) {
      if (place.startsWith("/") && Files.isDirectory(Path.of(place))) {
        showReadOnly(installationOf(Path.of(place).toRealPath()));
        rules.follow(Path.of(place));
      }
    }
    for (Path file : Globs.find(directory, SETTINGS)) {
      if (mayShow(file) && Files.isRegularFile(file)) {
        Path copy = OwnFiles.nameFor(directory).resolve(directory.relativize(file));
        own.write(copy, () -> withoutCredentials(file));
      }
    }
  }

  void hideCredentials() throws IOException {
    for (Path path : Globs.find(directory, CREDENTIALS)) {
      rules.hide(path);
    }
  }

  /** Call this where the real home is shown, and so has no copies of its settings. */
  void hideSettingsThatHoldCredentials() throws IOException {
    for (Path file : Globs.find(directory, SETTINGS)) {
      if (Files.isRegularFile(file) && withoutCredentials(file).length < Files.size(file)) {
        rules.hide(file);
      }
    }
  }

  /**
   * Returns the directory that holds a {@code bin} and its {@code lib}. One such as {@code
   * ~/.docker} is passed over, because a program keeps its logins there too.
   */
  private Path installationOf(Path programs) {
    Path parent = programs.getParent();
    return parent != null
            && !parent.equals(directory)
            && Files.isDirectory(parent.resolve("lib"))
            && !directory.relativize(parent).toString().matches("\\.[^/]*")
        ? parent
        : programs;
  }

  private void showReadOnly(Path path) throws IOException {
    if (mayShow(path)) {
      rules.replace(path, Access.READ_ONLY, path.toRealPath());
    }
  }

  /** The settings have the last word, also on what a link in the home leads to. */
  private boolean mayShow(Path path) throws IOException {
    Path real = path.toRealPath();
    return !path.equals(directory)
        && rules.ruling(path).equals(directory)
        && (real.equals(path) || !rules.hidesAnythingIn(real));
  }

  /** Reads one character for each byte, so that a file of any encoding is otherwise unchanged. */
  private static byte[] withoutCredentials(Path file) throws IOException {
    String text = Files.readString(file, ISO_8859_1);
    return CREDENTIAL_IN_SETTINGS.matcher(text).replaceAll("").getBytes(ISO_8859_1);
  }
}
