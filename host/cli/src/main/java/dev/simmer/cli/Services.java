package dev.simmer.cli;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import dev.simmer.host.config.PluginStatus;
import dev.simmer.store.JdbcStore;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A host that may run jobs, and its store. Ctrl-C and SIGTERM close them too. */
final class Services implements AutoCloseable {
  private final Host host;
  private final @Nullable JdbcStore store;
  private Runnable beforeClose = () -> {};

  private Services(Host host, @Nullable JdbcStore store) {
    this.host = host;
    this.store = store;
  }

  static Services start(SessionOptions options, Console console) {
    Host.Builder builder = options.host(console);
    JdbcStore store = options.store().isGiven() ? openStore(options, builder, console) : null;
    if (store != null) {
      builder.store(store);
    }
    Services services = new Services(builder.build(), store);
    if (store == null && isSet(services.host, "callbacks.url")) {
      services.close();
      throw new UsageException(
          "callbacks.url is set, but this command takes no callbacks itself. Give it the --store of"
              + " a service that does, or remove the setting.");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(services::close, "simmer-shutdown"));
    for (PluginStatus plugin : services.host.plugins()) {
      plugin
          .problem()
          .ifPresent(problem -> console.tell(plugin.id() + " did not load: " + problem));
    }
    return services;
  }

  /**
   * Opens the store with the retention from the settings. Only a host can read the settings, but
   * the real host needs the store first, so this builds a trial host without one. The trial also
   * reports any mistake in the options before a file is created.
   */
  private static JdbcStore openStore(
      SessionOptions options, Host.Builder builder, Console console) {
    try (Host trial = builder.build()) {
      var unused = options.session(trial);
      JdbcStore.Builder store = options.store().builder(console);
      trial.settings().stream()
          .filter(setting -> setting.key().equals("store.retentionDays"))
          .forEach(days -> store.retention(Duration.ofDays(Long.parseLong(days.json()))));
      return store.open();
    }
  }

  static boolean isSet(Host host, String key) {
    return host.settings().stream()
        .anyMatch(setting -> setting.key().equals(key) && !setting.json().equals("null"));
  }

  Host host() {
    return host;
  }

  /** With a store, has {@link #close} leave the session's resumable jobs for its next holder. */
  synchronized void releaseAtClose(Session session) {
    if (store != null) {
      beforeClose(session::release);
    }
  }

  /** Sets what {@link #close} does first, once. */
  synchronized void beforeClose(Runnable action) {
    beforeClose = action;
  }

  /** Synchronized, so that the JVM does not halt while another thread is still stopping jobs. */
  @Override
  public synchronized void close() {
    beforeClose.run();
    beforeClose = () -> {};
    host.close();
    if (store != null) {
      store.close();
    }
  }
}
