package dev.simmer.mcp.internal.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The classic clients of one session. Only a session with a name can have more than one. */
final class ClassicClients {
  /** The client that was heard from longest ago has to open again. */
  private static final int MOST = 16;

  @GuardedBy("this")
  private final Map<String, ClassicClient> byId = new LinkedHashMap<>(MOST, 1, true);

  synchronized void add(ClassicClient client) {
    byId.put(client.id(), client);
    if (byId.size() > MOST) {
      byId.remove(byId.keySet().iterator().next());
    }
  }

  synchronized Optional<ClassicClient> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  synchronized void remove(ClassicClient client) {
    byId.remove(client.id());
  }

  void abandonAll() {
    List<ClassicClient> all;
    synchronized (this) {
      all = List.copyOf(byId.values());
    }
    all.forEach(ClassicClient::abandon);
  }
}
