package dev.simmer.examples.service;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.stereotype.Component;

/** Two users and an operator, with random passwords. A real service has its own. */
@Component
final class Users implements UserDetailsService {
  private static final String UNHASHED = "{noop}";
  private static final String OPERATOR = "ROLE_OPERATOR";

  private final Properties entries = new Properties();
  private final UserDetailsService details;

  Users(@Value("${service.directory}") String directory) throws IOException {
    Path file = Path.of(directory, "users.properties");
    if (Files.notExists(file)) {
      var ownerOnly =
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      Files.createDirectories(Path.of(directory));
      Files.createFile(file, ownerOnly);
      Files.write(file, List.of(newEntry("alice", "ROLE_USER"), newEntry("bob", "ROLE_USER")));
    }
    if (!Files.readString(file).contains(OPERATOR)) {
      Files.write(file, List.of("", newEntry("operator", OPERATOR)), StandardOpenOption.APPEND);
    }
    entries.load(new StringReader(Files.readString(file)));
    details = new InMemoryUserDetailsManager(entries);
  }

  @Override
  public UserDetails loadUserByUsername(String name) {
    return details.loadUserByUsername(name);
  }

  static boolean isOperator(Authentication user) {
    return AuthorityUtils.authorityListToSet(user.getAuthorities()).contains(OPERATOR);
  }

  String describe() {
    return entries.stringPropertyNames().stream()
        .sorted()
        .map(name -> "User " + name + " has the password " + passwordOf(name))
        .collect(joining("\n"));
  }

  private String passwordOf(String name) {
    return String.valueOf(loadUserByUsername(name).getPassword()).replace(UNHASHED, "");
  }

  private static String newEntry(String name, String role) {
    return name + "=" + UNHASHED + KeyGenerators.string().generateKey() + "," + role;
  }
}
