package dev.simmer.host.internal.plugins;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Version;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plugin whose files have been opened, or have failed to open. None of its code has run. */
record Candidate(PluginSource source, @Nullable PluginFiles opened, @Nullable Exception failure) {

  /**
   * Opens the sources in their order, except that the versions of one outside plugin come together,
   * the newest first. A bundled plugin keeps its place, so no version can displace it.
   */
  static List<Candidate> newestFirst(List<PluginSource> sources) {
    Map<Object, List<Candidate>> versions = new LinkedHashMap<>();
    for (PluginSource source : sources) {
      Candidate candidate = open(source);
      Object plugin =
          source.bundled() || candidate.opened == null ? source.path() : candidate.opened.id();
      versions.computeIfAbsent(plugin, unused -> new ArrayList<>()).add(candidate);
    }
    return versions.values().stream()
        .flatMap(same -> same.stream().sorted(Candidate::newerFirst))
        .toList();
  }

  private static Candidate open(PluginSource source) {
    try {
      return new Candidate(source, PluginFiles.open(source), null);
    } catch (IOException | RuntimeException e) {
      return new Candidate(source, null, e);
    }
  }

  private static int newerFirst(Candidate one, Candidate other) {
    return other.version().compareTo(one.version());
  }

  private Version version() {
    try {
      return Version.parse(requireNonNull(opened).version().replaceFirst("^[vV]", ""));
    } catch (IllegalArgumentException noNumber) {
      return Version.parse("0");
    }
  }

  /** Hands the files to the caller, or throws what opening them threw. */
  PluginFiles files() throws IOException {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw (IOException) failure;
    }
    return requireNonNull(opened);
  }

  void discard() {
    if (opened != null) {
      opened.discard();
    }
  }
}
