package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatCustomizer;
import dev.simmer.host.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;

/** Puts a small project in the directory that the starter has made for each user. */
@Component
final class Workspaces implements ChatCustomizer {
  private final Path root;

  Workspaces(@Value("${simmer.shell.directory}") String directory) {
    root = Path.of(directory);
  }

  @Override
  public synchronized void session(Chat chat, Session.Builder session) {
    Path workspace = root.resolve("user-" + chat.user());
    try (Stream<Path> files = Files.list(workspace)) {
      if (files.findAny().isPresent()) {
        return;
      }
      for (String name : List.of("build.sh", "deploy.sh")) {
        byte[] script = new ClassPathResource("project/" + name).getContentAsByteArray();
        Files.setPosixFilePermissions(
            Files.write(workspace.resolve(name), script),
            PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
