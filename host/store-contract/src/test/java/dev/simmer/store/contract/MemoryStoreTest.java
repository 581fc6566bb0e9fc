package dev.simmer.store.contract;

import dev.simmer.host.inbox.InboxStore;
import dev.simmer.host.inbox.MemoryStore;

class MemoryStoreTest extends InboxStoreContract {
  private final MemoryStore storage = InboxStore.inMemory();

  @Override
  protected InboxStore openHost(String name) {
    return storage.anotherHost(name);
  }

  @Override
  protected void setGone(InboxStore host, boolean gone) {
    ((MemoryStore) host).setGone(gone);
  }
}
