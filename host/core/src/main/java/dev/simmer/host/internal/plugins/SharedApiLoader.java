package dev.simmer.host.internal.plugins;

import static java.util.Objects.requireNonNull;

import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parent of every plugin's loader: the JDK and the plugin API, and no more of the host. */
final class SharedApiLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  static final SharedApiLoader INSTANCE = new SharedApiLoader();

  private static final List<String> SHARED_PACKAGES =
      List.of("dev.simmer.sdk.", "org.pf4j.", "org.slf4j.", "org.jspecify.");

  /** LoggerFactory, and the classes that use its package-private methods or lend it theirs. */
  private static final Pattern LOG_FACADES =
      Pattern.compile("org\\.slf4j\\.(LoggerFactory|MDC)(\\$.*)?");

  private static final String LOG_PROVIDERS =
      "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

  private final ClassLoader host = ToolPlugin.class.getClassLoader();
  private final ClassLoader jdk = getPlatformClassLoader();

  private SharedApiLoader() {
    // Nothing is delegated to this parent. ServiceLoader walks up to it to find the providers in
    // those JDK modules that belong to the system loader, such as jdk.random and jdk.compiler.
    super("simmer-shared-api", getSystemClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (LOG_FACADES.matcher(name).matches()) {
      return ownCopy(name);
    }
    // The property names a provider for the host, and would otherwise take plugins past ours.
    if (name.equals(PluginLogProvider.class.getName())
        || name.equals(System.getProperty("slf4j.provider"))) {
      return PluginLogProvider.class;
    }
    if (isShared(name)) {
      return host.loadClass(name);
    }
    // The platform loader also finds whatever the application has on its module path.
    Class<?> found = jdk.loadClass(name);
    String module = found.getModule().getName();
    if (module != null && !module.startsWith("java.") && !module.startsWith("jdk.")) {
      throw new ClassNotFoundException(name);
    }
    return found;
  }

  /** Defines an SLF4J class anew, so that it looks here for its provider, and finds ours. */
  private Class<?> ownCopy(String name) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> defined = findLoadedClass(name);
      if (defined != null) {
        return defined;
      }
      try (InputStream file = host.getResourceAsStream(name.replace('.', '/') + ".class")) {
        if (file == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    return ownerOf(name).getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return name.equals(LOG_PROVIDERS)
        ? Collections.enumeration(
            List.of(requireNonNull(PluginLogProvider.class.getResource("log-provider.txt"))))
        : ownerOf(name).getResources(name);
  }

  private ClassLoader ownerOf(String resource) {
    return isShared(resource.replace('/', '.')) && !resource.contains("..") ? host : jdk;
  }

  private static boolean isShared(String name) {
    for (String prefix : SHARED_PACKAGES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
