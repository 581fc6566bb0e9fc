package dev.simmer.boot.autoconfigure;

import static com.google.common.base.Preconditions.checkState;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;

/** Stops the start of a service whose commands should be confined, and would not be. */
final class SandboxCheck {
  private SandboxCheck() {}

  /** Returns whether the properties ask for the sandbox. The shell does, unless they say no. */
  static boolean isAsked(Environment environment) {
    boolean shell = environment.getProperty("simmer.shell.enabled", Boolean.class, false);
    return environment.getProperty("simmer.sandbox.enabled", Boolean.class, shell);
  }

  /** An application's own {@code Host} or {@code Configuration} can lose the property. */
  static void requireIfAsked(Environment environment, Host host) {
    boolean confined =
        host.settings().stream()
            .anyMatch(each -> each.key().equals("sandbox.enabled") && each.json().equals("true"));
    checkState(
        confined || !isAsked(environment),
        "The properties ask for the sandbox, but the host would not confine commands. A Host bean"
            + " of your own needs the SandboxPlugin bean, and a Configuration bean the setting"
            + " sandbox.enabled.");
  }

  /** Wraps a command as for a user, at which the sandbox tries itself out. */
  static void tryIfAsked(Environment environment, Host host, UserDirectories users) {
    if (!isAsked(environment)) {
      return;
    }
    requireIfAsked(environment, host);
    try {
      Path directory = Files.createTempDirectory(users.root(), "check-");
      try (Session session =
          host.newSession().attribute(Attribute.USER, "simmer").directory(directory).open()) {
        ExtensionContext context = session.extensionContext();
        Launch launch = Launch.of(context, List.of("true"), directory, Map.of());
        var unused = context.commandWrapper().orElseThrow().wrap(launch);
      } finally {
        Files.delete(directory);
      }
    } catch (IOException | ToolException e) {
      // Spring Boot reports this exception in a few lines, with no stack trace.
      throw new InvalidConfigurationPropertyValueException(
          "simmer.shell.enabled",
          true,
          "Users' commands cannot be confined on this machine. %s%nThe sandbox needs Linux,"
                  .formatted(e instanceof ToolException ? e.getMessage() : e)
              + " bubblewrap and the right to make user namespaces. Only if every user may act"
              + " with all the rights of the service, set simmer.sandbox.enabled=false.");
    }
  }
}
