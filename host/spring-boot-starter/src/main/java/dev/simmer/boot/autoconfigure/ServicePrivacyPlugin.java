package dev.simmer.boot.autoconfigure;

import com.google.common.base.Splitter;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;

/**
 * Keeps the service's variables and files from commands. The sandbox shows a user only the system's
 * programs and what is listed, so naming the files matters where the service is installed among
 * those.
 */
final class ServicePrivacyPlugin implements ToolPlugin {
  private static final Pattern ALWAYS_INHERITED = Pattern.compile("PATH|TZ|LANG|LANGUAGE|LC_\\w+");

  /** A file of the service's may lie directly in one of these, which commands cannot do without. */
  private static final Pattern SHARED_DIRECTORY =
      Pattern.compile("/|/etc|/opt|(/usr(/local)?)?(/(s?bin|lib(exec|\\d*)|share(/java)?))?");

  private final Set<Path> paths = new LinkedHashSet<>();

  ServicePrivacyPlugin(ConfigurableEnvironment environment, Path usersDirectories) {
    paths.add(usersDirectories);
    PluginFolder.in(environment).ifPresent(paths::add);
    Stream.of(
            System.getProperty("user.dir"),
            System.getProperty("user.home"),
            System.getenv("HOME"),
            environment.getProperty("logging.file.name"),
            environment.getProperty("logging.file.path"))
        .flatMap(Stream::ofNullable)
        .forEach(path -> paths.add(Path.of(path)));
    Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .forEach(this::addWithItsDirectory);
    environment.getPropertySources().stream()
        .flatMap(ServicePrivacyPlugin::filesOf)
        .forEach(this::addWithItsDirectory);
  }

  @Override
  public void register(Registry registry) {
    paths.stream()
        .map(path -> path.toAbsolutePath().normalize())
        .filter(path -> !SHARED_DIRECTORY.matcher(path.toString()).matches())
        .forEach(registry::addPrivatePath);
    Map<String, String> ofTheService = registry.environment();
    List<String> listed = registry.settings("sandbox").texts("variables");
    registry.hideVariables(
        name ->
            ofTheService.containsKey(name)
                && !listed.contains(name)
                && !ALWAYS_INHERITED.matcher(name).matches());
  }

  private void addWithItsDirectory(Path path) {
    paths.add(path);
    if (Files.isRegularFile(path)) {
      Optional.ofNullable(path.toAbsolutePath().getParent()).ifPresent(paths::add);
    }
  }

  private static Stream<Path> filesOf(PropertySource<?> source) {
    String[] names =
        source instanceof EnumerablePropertySource<?> listed
            ? listed.getPropertyNames()
            : new String[0];
    return Stream.of(names)
        .map(name -> OriginLookup.getOrigin(source, name))
        .filter(TextResourceOrigin.class::isInstance)
        .flatMap(origin -> Stream.ofNullable(((TextResourceOrigin) origin).getResource()))
        .distinct()
        .filter(Resource::isFile)
        .map(ServicePrivacyPlugin::pathOf);
  }

  private static Path pathOf(Resource file) {
    try {
      return file.getFilePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
