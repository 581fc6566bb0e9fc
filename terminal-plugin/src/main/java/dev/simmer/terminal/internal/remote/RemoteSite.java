package dev.simmer.terminal.internal.remote;

import dev.simmer.terminal.internal.engine.Launcher;
import dev.simmer.terminal.internal.engine.Site;
import java.util.Map;

/**
 * A remote, as one session's commands have it.
 *
 * @param environment what is added to the variables that a command has there anyway
 */
record RemoteSite(Launcher launcher, String directory, Map<String, String> environment)
    implements Site {
  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public String bash() {
    return "bash";
  }
}
