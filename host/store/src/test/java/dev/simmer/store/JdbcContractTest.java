package dev.simmer.store;

import static dev.simmer.store.contract.Samples.await;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.store.contract.InboxStoreContract;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres"})
class JdbcContractTest extends InboxStoreContract {
  /** The tests share a store, and each is an application of its own in it. */
  private static Place place;

  @Parameter String database;
  private final String application = UUID.randomUUID().toString();

  @BeforeParameterizedClassInvocation
  static void create(String database, @TempDir Path directory) throws Exception {
    place = Place.of(database, directory);
  }

  @AfterParameterizedClassInvocation
  static void drop() throws Exception {
    if (place != null) {
      place.close();
      place = null;
    }
  }

  @Override
  protected InboxStore openHost(String name) {
    return place.open(options -> options.application(application).hostName(name));
  }

  /** A row that was last seen at 0 is that of a host that has gone, and no heartbeat changes it. */
  @Override
  protected void setGone(InboxStore host, boolean gone) throws SQLException {
    String row = "application = '%s' AND name = '%s'".formatted(application, host.hostName());
    place.execute("UPDATE simmer_hosts SET seen_at = %d WHERE %s".formatted(gone ? 0 : 1, row));
    if (!gone) {
      await()
          .until(
              () ->
                  !place
                      .strings("SELECT id FROM simmer_hosts WHERE seen_at > 1 AND " + row)
                      .isEmpty());
    }
  }
}
