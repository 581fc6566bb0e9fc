package dev.simmer.terminal.internal.engine;

import dev.simmer.sdk.ExtensionContext;
import java.io.IOException;
import java.util.Map;

/** The host's own machine, as one session's commands have it. */
record LocalSite(Launchers launchers, ExtensionContext session) implements Site {
  @Override
  public Launcher launcher() throws IOException {
    return launchers.best();
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public String bash() {
    return launchers.findBash();
  }

  @Override
  public Map<String, String> environment() {
    return session.childEnvironment();
  }

  @Override
  public String directory() {
    String directory = session.directory().toAbsolutePath().toString();
    // Unlike toString, a URI keeps the bytes of a name that the JVM's locale cannot decode.
    return directory.indexOf('\uFFFD') < 0 ? directory : session.directory().toUri().getPath();
  }
}
