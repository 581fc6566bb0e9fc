package dev.simmer.boot.autoconfigure;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.simmer.boot.internal.SimmerProperties;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.store.ConversationStore;
import dev.simmer.store.JdbcStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.StringUtils;

/**
 * Opens the service's store. Jobs and conversations share it, unless the application names two
 * databases: its own {@link InboxStore} or the URL is then for jobs, and the other for
 * conversations.
 */
final class Stores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

  private final SimmerProperties.Store options;
  private final Optional<DataSource> connections;
  private final String application;
  private final String location;

  /** Whether the location was named, or is a default file that already holds something. */
  private final boolean locationMatters;

  private final boolean hasUrl;

  @GuardedBy("this")
  private final List<JdbcStore> opened = new ArrayList<>();

  Stores(SimmerProperties.Store options, Optional<DataSource> connections, String springName) {
    this.options = options;
    this.connections = connections;
    application = given(options.application()).orElse(springName);
    Path file =
        JdbcStore.defaultFile()
            .resolveSibling("service-" + springName.replaceAll("[^\\w.-]", "_") + ".db");
    hasUrl = given(options.url()).isPresent();
    location = given(options.url()).orElse(file.toString());
    locationMatters = hasUrl || Files.exists(file);
  }

  InboxStore forJobs() {
    if (connections.isEmpty()) {
      return open(JdbcStore.builder(location));
    }
    JdbcStore pooled = open(JdbcStore.builder(connections.get()));
    if (!locationMatters) {
      return pooled;
    }
    JdbcStore jobs = unlessSameAs(pooled, open(JdbcStore.builder(location)));
    if (!jobs.equals(pooled) && !hasUrl) {
      LOG.warn("Jobs stay in {}. Move that file away to keep them in simmerDataSource", location);
    }
    return jobs;
  }

  synchronized ConversationStore forConversations(InboxStore jobs) {
    if (!opened.isEmpty()) {
      return opened.get(0).conversations();
    }
    if (jobs instanceof JdbcStore theirs && connections.isEmpty() && !locationMatters) {
      return theirs.conversations();
    }
    JdbcStore own =
        open(connections.map(JdbcStore::builder).orElseGet(() -> JdbcStore.builder(location)));
    return (jobs instanceof JdbcStore theirs ? unlessSameAs(theirs, own) : own).conversations();
  }

  @Override
  public synchronized void close() {
    opened.forEach(JdbcStore::close);
  }

  private synchronized JdbcStore open(JdbcStore.Builder builder) {
    JdbcStore store =
        builder.application(application).retention(Duration.ofDays(options.retentionDays())).open();
    opened.add(store);
    return store;
  }

  /** Two instances on the same tables would each refuse the other's sessions. */
  private synchronized JdbcStore unlessSameAs(JdbcStore first, JdbcStore second) {
    if (!first.id().equals(second.id())) {
      return second;
    }
    opened.remove(second);
    second.close();
    return first;
  }

  private static Optional<String> given(@Nullable String text) {
    return Optional.ofNullable(text).filter(StringUtils::hasText);
  }
}
