package dev.simmer.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sandbox.Rules.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Shows a session the files of the operating system. */
record SystemFiles(Rules rules, OwnFiles own) {
  /** Neither all of /usr nor all of /etc, since a service may keep its code and secrets there. */
  private static final String NEEDED_BY_PROGRAMS =
      """
      usr/bin usr/sbin usr/lib* usr/include usr/share bin sbin lib lib32 lib64 sys
      usr/local/bin usr/local/sbin usr/local/lib* usr/local/include usr/local/share
      etc/alternatives etc/ld.so.* etc/group etc/nsswitch.conf etc/hosts etc/resolv.conf
      etc/services etc/protocols etc/localtime etc/timezone etc/os-release etc/mime.types
      etc/terminfo etc/fonts etc/ssl/certs etc/ssl/cert.pem etc/ssl/openssl.cnf
      etc/ca-certificates/extracted etc/pki/ca-trust etc/pki/java etc/pki/tls/certs
      etc/pki/tls/cert.pem etc/pki/tls/openssl.cnf etc/crypto-policies etc/java etc/java-*-openjdk
      etc/maven/m2.conf etc/maven/logging etc/python3 etc/python3.* etc/ssh/ssh_config
      """;

  private static final Path SSH_CONFIG = Path.of("/etc/ssh/ssh_config");
  private static final Pattern INCLUDE = Pattern.compile("(?im)^[ \\t]*Include[ \\t=]+([^#\\n]+)");

  /** Shows programs and what they need to run, with one account, whose home is {@code home}. */
  void showOnlyPrograms(String home) throws IOException {
    for (Path path : Globs.find(Rules.ROOT, NEEDED_BY_PROGRAMS)) {
      if (!rules.is(Access.HIDDEN, path.toRealPath())) {
        rules.allowReading(path);
      }
    }
    // Java and ssh look for the home here, and not in $HOME.
    Path accounts = Path.of("/etc/passwd");
    rules.replace(accounts, Access.READ_ONLY, own.file(accounts, () -> account(home)));
  }

  /**
   * In a user namespace root's files seem to be nobody's, and ssh refuses to include such a file.
   * It is therefore given copies that are the user's own.
   */
  void showSshConfiguration() throws IOException {
    if (Files.isReadable(SSH_CONFIG) && !rules.is(Access.HIDDEN, SSH_CONFIG.toRealPath())) {
      copyIncludes(SSH_CONFIG, new HashSet<>());
    }
  }

  private void copyIncludes(Path config, Set<Path> seen) throws IOException {
    String text = Files.readString(config, ISO_8859_1);
    for (MatchResult line : INCLUDE.matcher(text).results().toList()) {
      for (Path file : Globs.find(Path.of("/etc/ssh"), line.group(1).replace("\"", ""))) {
        Path real = rules.follow(file);
        if (Files.isRegularFile(real) && !rules.is(Access.HIDDEN, real) && seen.add(real)) {
          rules.replace(real, Access.READ_ONLY, own.file(real, () -> Files.readAllBytes(real)));
          copyIncludes(real, seen);
        }
      }
    }
  }

  private static byte[] account(String home) throws IOException {
    Path self = Path.of("/proc/self");
    return "user:x:%s:%s::%s:/bin/bash\n"
        .formatted(Files.getAttribute(self, "unix:uid"), Files.getAttribute(self, "unix:gid"), home)
        .getBytes(UTF_8);
  }
}
