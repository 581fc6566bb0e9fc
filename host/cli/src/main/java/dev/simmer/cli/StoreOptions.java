package dev.simmer.cli;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.JdbcStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a stored session. */
final class StoreOptions {
  @Option(
      names = "--session",
      paramLabel = "NAME",
      description = "A session whose jobs and events outlive this process.")
  private @Nullable String session;

  @Option(
      names = "--store",
      paramLabel = "PATH|JDBC-URL",
      description = "Where sessions are kept: a SQLite file, or jdbc:postgresql://...")
  private @Nullable String store;

  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "Whose sessions these are, in a store that several applications share.")
  private @Nullable String application;

  boolean isGiven() {
    return session != null || store != null || application != null;
  }

  Optional<String> namedSession() {
    return Optional.ofNullable(session);
  }

  String session() {
    return namedSession().orElse("default");
  }

  JdbcStore.Builder builder(Console console) {
    try {
      JdbcStore.Builder builder =
          JdbcStore.builder(
              store != null ? console.expandHome(store) : JdbcStore.defaultFile().toString());
      return application == null ? builder : builder.application(application);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--application: " + e.getMessage() + ".");
    } catch (StoreException e) {
      throw new UsageException("--store: " + e.getMessage());
    }
  }
}
