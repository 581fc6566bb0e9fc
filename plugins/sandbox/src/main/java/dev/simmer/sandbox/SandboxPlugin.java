package dev.simmer.sandbox;

import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.pf4j.Extension;

/**
 * With {@code sandbox.enabled}, runs every command under bubblewrap. A command can then change only
 * its session's directory and {@code sandbox.writable}, and has a {@code /tmp} and a home of the
 * session's own. If the session states its user, it sees nothing else but the system's programs. If
 * the sandbox cannot be set up, nothing runs. Linux only.
 *
 * @since 0.2.0
 */
@Extension
public final class SandboxPlugin implements ToolPlugin {
  private final Programs programs;
  private final Set<Holder> openHolders = ConcurrentHashMap.newKeySet();

  /** Creates the plugin. */
  public SandboxPlugin() {
    this(List.of(Path.of("/usr/bin"), Path.of("/bin"), Path.of("/usr/local/bin")));
  }

  SandboxPlugin(List<Path> programDirectories) {
    programs = new Programs(programDirectories);
  }

  @Override
  public void register(Registry registry) {
    Bounds bounds = Bounds.read(registry);
    if (bounds == null) {
      return;
    }
    Function<ExtensionContext, Holder> holders = registry.sessionState(this::newHolder);
    takeOverHolders(holders);
    registry.addCommandWrapper(new Sandbox(bounds, programs, holders));
    registry.addPromptSection(
        session -> session.attribute(Attribute.REMOTE).isPresent() ? "" : bounds.describe(session));
    registry.addPrivatePath(Bounds.stateDirectory(registry.environment()));
    registry.hideVariables(bounds::withholds);
  }

  private Holder newHolder(ExtensionContext session) {
    return new Holder(session, programs, openHolders);
  }

  /**
   * A reload closes the state of the last registration, which must not end any session's holder.
   */
  private void takeOverHolders(Function<ExtensionContext, Holder> holders) {
    for (Holder earlier : List.copyOf(openHolders)) {
      try {
        holders.apply(earlier.session()).join();
      } catch (IOException | IllegalStateException sessionHasClosed) {
        // Its holder is no longer needed.
      }
    }
  }
}
