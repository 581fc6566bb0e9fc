package dev.simmer.host.internal.session;

import dev.simmer.host.internal.cache.CacheTerms;
import dev.simmer.host.internal.call.Waits;
import dev.simmer.host.internal.delivery.Waker;
import dev.simmer.host.internal.job.JobTable;
import dev.simmer.host.internal.plugins.SessionLifetime;
import dev.simmer.host.internal.toolbox.Attributes;
import dev.simmer.host.internal.toolbox.ToolboxSlot;
import dev.simmer.sdk.Attribute;
import dev.simmer.sdk.CommandWrapper;
import dev.simmer.sdk.ExtensionContext;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.Launch;
import dev.simmer.sdk.RemoteLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A session as plugins see it. */
record SessionContext(
    String sessionId,
    CallOptions options,
    List<Path> hostsPrivatePaths,
    ToolboxSlot toolboxes,
    CacheTerms terms,
    Waits waits,
    JobTable table,
    Waker waker,
    Attributes attributes,
    SessionLifetime lifetime)
    implements ExtensionContext, SessionLifetime.Owner {

  @Override
  public Path directory() {
    return options.directory;
  }

  @Override
  public List<Path> privatePaths() {
    return Stream.concat(
            hostsPrivatePaths.stream(), toolboxes.newestGeneration().privatePaths().stream())
        .toList();
  }

  @Override
  public OptionalInt getPromptCacheSafeWaitSeconds() {
    return terms.lifetime().safeWaitSeconds();
  }

  @Override
  public Map<String, String> childEnvironment() {
    return toolboxes.current().childEnvironment(getPromptCacheSafeWaitSeconds());
  }

  @Override
  public Map<String, String> ownEnvironment() {
    return toolboxes.current().ownEnvironment(getPromptCacheSafeWaitSeconds());
  }

  @Override
  public boolean hasTool(String tool) {
    return toolboxes.current().tool(tool).isPresent();
  }

  @Override
  public Optional<Duration> longestWait(String tool) {
    return toolboxes.using(toolbox -> waits.longest(toolbox, tool, this));
  }

  @Override
  public boolean willNotify() {
    return waker.wakes();
  }

  @Override
  public JobHandle job(String id) {
    return table.find(id);
  }

  @Override
  public List<JobHandle> jobs() {
    return List.copyOf(table.everywhere());
  }

  @Override
  public String mask(String text) {
    return toolboxes.current().secrets().mask(text);
  }

  @Override
  public <T> Optional<T> attribute(Attribute<T> key) {
    return attributes.get(key);
  }

  @Override
  public Optional<CommandWrapper> commandWrapper() {
    return toolboxes.current().generation().commandWrappers().isEmpty()
        ? Optional.empty()
        : Optional.of(this::wrap);
  }

  @Override
  public Optional<RemoteLauncher> launcher(String name) {
    return toolboxes.current().generation().launcher(name);
  }

  private Launch wrap(Launch launch) throws IOException {
    try (ToolboxSlot.Lease lease = toolboxes.lease()) {
      return lease.toolbox().wrap(launch);
    }
  }
}
