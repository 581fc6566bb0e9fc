package dev.simmer.host.internal.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.pf4j.ClassLoadingStrategy;
import org.pf4j.IndexedExtensionFinder;
import org.pf4j.PluginClassLoader;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginManager;
import org.pf4j.processor.ExtensionStorage;

/**
 * One plugin's class loader. It asks {@link SharedApiLoader} first, so a copy of the API bundled in
 * the plugin is passed over.
 *
 * <p>It counts its users, because a plugin that is not reloadable shares it between generations,
 * and each generation's manager closes it.
 */
final class PluginCode extends PluginClassLoader {
  private final PluginFiles files;
  private final AtomicInteger users = new AtomicInteger(1);

  PluginCode(PluginManager manager, PluginDescriptor descriptor, PluginFiles files) {
    super(manager, descriptor, parentOf(files), ClassLoadingStrategy.APD);
    this.files = files;
    files.classPath().forEach(entry -> addFile(entry.toFile()));
  }

  /** The JVM can link classes ahead of time only if they come from its own class path. */
  private static ClassLoader parentOf(PluginFiles files) {
    return files.isOnHostsClassPath()
        ? ToolPlugin.class.getClassLoader()
        : SharedApiLoader.INSTANCE;
  }

  PluginFiles files() {
    return files;
  }

  /** Returns the classes that pf4j's annotation processor indexed. */
  SortedSet<String> extensionClassNames() throws IOException {
    SortedSet<String> names = new TreeSet<>();
    for (Path place : files.classPath()) {
      byte[] index = Descriptors.read(place, IndexedExtensionFinder.EXTENSIONS_RESOURCE);
      if (index != null) {
        ExtensionStorage.read(new StringReader(new String(index, UTF_8)), names);
        break;
      }
    }
    return names;
  }

  PluginCode retain() {
    users.incrementAndGet();
    return this;
  }

  @Override
  public void close() throws IOException {
    if (users.decrementAndGet() == 0) {
      try {
        super.close();
      } finally {
        files.discard();
      }
    }
  }
}
