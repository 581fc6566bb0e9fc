package dev.simmer.cli;

import dev.simmer.sdk.Progress;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** A plugin that tests pack into jars. Its tool answers with the jar's version. */
public final class TeaPlugin implements ToolPlugin {
  public record Arguments(@Nullable Integer steps) {}

  @Override
  public void register(Registry registry) {
    Properties jar = new Properties();
    try (InputStream in = TeaPlugin.class.getResourceAsStream("/tea.properties")) {
      jar.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    registry.addTool(
        ToolSpec.of(jar.getProperty("tool"), "Brews.", Arguments.class),
        (arguments, job) -> {
          for (int step = 0; arguments.steps() != null && step < arguments.steps(); step++) {
            job.progress(Progress.of(step, arguments.steps()));
            job.sleep(Duration.ofMillis(150));
          }
          return ToolResult.of("version " + jar.getProperty("version"));
        });
  }

  static void pack(Path file, String id, String version, String tool) throws IOException {
    Manifest manifest = new Manifest();
    Map.of("Manifest-Version", "1.0", "Plugin-Id", id, "Plugin-Version", version)
        .forEach(manifest.getMainAttributes()::putValue);
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
      jar.putNextEntry(new JarEntry("tea.properties"));
      jar.write("version=%s\ntool=%s".formatted(version, tool).getBytes(StandardCharsets.UTF_8));
      jar.putNextEntry(new JarEntry("META-INF/extensions.idx"));
      jar.write(TeaPlugin.class.getName().getBytes(StandardCharsets.UTF_8));
      for (Class<?> type : List.of(TeaPlugin.class, Arguments.class)) {
        String name = type.getName().replace('.', '/') + ".class";
        jar.putNextEntry(new JarEntry(name));
        try (InputStream code = type.getResourceAsStream("/" + name)) {
          code.transferTo(jar);
        }
      }
    }
  }
}
