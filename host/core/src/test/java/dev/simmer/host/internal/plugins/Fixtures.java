package dev.simmer.host.internal.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.base.Joiner;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import org.pf4j.Plugin;

/** The code in the tests' plugin jars. */
public final class Fixtures {
  private Fixtures() {}

  /** Arguments: a file to wait for, if any. */
  public record Gate(Optional<String> gate) {}

  static ToolSpec<Gate> spec(String name) {
    return ToolSpec.of(name, "A test's tool.", Gate.class);
  }

  static String resource(String name) {
    try (InputStream in = Fixtures.class.getResourceAsStream("/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void note(String file, String line) {
    try {
      Files.writeString(Path.of(file), line + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Says by a secret which loader has defined it. */
  public static class Located implements ToolPlugin {
    @Override
    public void register(Registry registry) {
      boolean shared = getClass().getClassLoader() == ToolPlugin.class.getClassLoader();
      registry.maskSecret(shared ? "from the host" : "on its own");
    }
  }

  /** Replies with a resource, through a class that is first loaded after the gate has opened. */
  public static class Replying implements ToolPlugin {
    @Override
    public void register(Registry registry) {
      String tool = resource("tool.txt");
      String trail = registry.environment().get("TRAIL");
      registry.onClose(() -> note(trail, "closed " + Late.reply()));
      registry.addPromptSection(context -> tool);
      registry.addTool(
          spec(tool),
          (arguments, job) -> {
            if (arguments.gate().isPresent()) {
              Thread worker = Thread.currentThread();
              job.attach(() -> worker.interrupt());
              while (!Files.exists(Path.of(arguments.gate().get()))) {
                Thread.sleep(50);
              }
            }
            return ToolResult.of(Late.reply());
          });
    }
  }

  static final class Late {
    private Late() {}

    static String reply() {
      return resource("reply.txt");
    }
  }

  /** Registers a little of everything, and then throws. */
  public static class Throwing implements ToolPlugin {
    @Override
    public void register(Registry registry) {
      String trail = registry.environment().get("TRAIL");
      registry.onClose(() -> note(trail, "closed half"));
      registry.settings("rules").texts("deny");
      registry.addTool(spec("half"), (arguments, job) -> ToolResult.of("half"));
      registry.addPromptSection(context -> "half");
      registry.maskSecret("half");
      throw new IllegalStateException("no licence\nfor this machine");
    }
  }

  /** Fails while its class is initialized. */
  public static class Uninitialized implements ToolPlugin {
    static final int PORT = Integer.parseInt("eighty");

    @Override
    public void register(Registry registry) {}
  }

  static class Hidden implements ToolPlugin {
    @Override
    public void register(Registry registry) {}
  }

  /** Says which Guava and Jackson it runs on. */
  public static class Libraries implements ToolPlugin {
    @Override
    public void register(Registry registry) {
      Joiner joiner = Joiner.on(' ');
      String whileRegistering = jackson();
      registry.addTool(
          spec("libraries"),
          (arguments, job) -> {
            Path guava =
                Path.of(Joiner.class.getProtectionDomain().getCodeSource().getLocation().toURI());
            return ToolResult.of(joiner.join(guava.getFileName(), whileRegistering, jackson()));
          });
    }

    /** Looks in the thread's context loader, as libraries do. */
    private static String jackson() {
      return ServiceLoader.load(JsonFactory.class).findFirst().orElseThrow().version().toString();
    }
  }

  /** A pf4j plugin class. */
  public static class Lifecycle extends Plugin {
    @Override
    public void start() {
      note(resource("trail.txt"), "started");
    }

    @Override
    public void stop() {
      note(resource("trail.txt"), "stopped");
    }
  }
}
