package dev.simmer.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.MemoryStore;
import org.junit.jupiter.api.Test;

class DisplacedTest extends ServedSession {
  private final MemoryStore store = new MemoryStore(clock);

  @Override
  Host.Builder newHost() {
    return Host.builder().store(store);
  }

  @Test
  void serverThatLostItsSessionSaysToWhomAndLaterTakesItBack() throws Exception {
    client.open(Client.MODERN);
    store.setGone(true);
    InboxStore.Hold elsewhere = store.anotherHost("build-2").hold(session.id(), other -> {});
    store.setGone(false);

    assertThat(echo("first")).contains("Nothing was run", "held by build-2");
    elsewhere.close();
    assertThat(echo("second")).isEqualTo("second");
  }
}
