package dev.simmer.boot.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.boot.internal.SimmerProperties;
import dev.simmer.host.Session;
import dev.simmer.host.spi.OwnerOnly;
import dev.simmer.store.JdbcStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/**
 * Gives each user a directory, in which their commands start and which is their home. It comes
 * first among the customizers, so that the application's own can choose another.
 */
record UserDirectories(Path root) implements ChatCustomizer, Ordered {
  private static final int LONGEST_NAME = 64;
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  static UserDirectories of(SimmerProperties.Shell shell, Environment environment)
      throws IOException {
    Path root = shell.directory();
    if (root == null) {
      String application = environment.getProperty("spring.application.name", "application");
      root = JdbcStore.defaultFile().resolveSibling("service-" + plain(application) + "-users");
    }
    return new UserDirectories(OwnerOnly.createDirectories(root).toRealPath());
  }

  @Override
  public void session(Chat chat, Session.Builder session) {
    try {
      Path directory = OwnerOnly.createDirectories(directoryOf(chat.user()));
      session.directory(directory).environment(Map.of("HOME", directory.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void erase(String user) {
    try {
      delete(directoryOf(user));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  private Path directoryOf(String user) {
    return root.resolve("user-" + plain(user));
  }

  /** Follows no link, and opens up the read-only directories that tools such as Go leave. */
  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, OWNER_ONLY);
      for (Path entry : MoreFiles.listFiles(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  /** Returns a file name that no other name gives, even where letter case is ignored. */
  private static String plain(String name) {
    String plain = Ascii.truncate(name.replaceAll("[^a-z0-9._@-]", "_"), LONGEST_NAME, "");
    String hash = Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 32);
    return plain.equals(name) ? name : plain + "+" + hash;
  }
}
