package dev.simmer.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PagesTest {
  private static final Pattern NOT_API =
      Pattern.compile(".*\\.(internal|spi|cli|manual|autoconfigure)\\b.*");

  /** These types are public only because Spring or another of Simmer's modules needs them. */
  private static final Set<String> NOT_FOR_USERS =
      Set.of("Samples", "ShellCommand", "SimmerAutoConfiguration");

  static Stream<Page> pages() {
    return Stream.concat(
        Page.manual().stream(),
        Stream.of("CHANGELOG.md", "CONTRIBUTING.md", "examples/agent-service/README.md")
            .map(name -> Page.read(Page.ROOT.resolve(name))));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Page page) {
    assertThat(page.linkTargets())
        .filteredOn(target -> !target.startsWith("https://") && !exists(page, target))
        .as("broken links in %s", page)
        .isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() {
    List<Page> manual = Page.manual();

    assertThat(manual.get(0).linkTargets())
        .containsAll(manual.stream().skip(1).map(Page::toString).toList());
  }

  @Test
  void everyPublicTypeIsNamed() throws IOException {
    String manual = Page.manual().stream().map(Page::text).collect(joining());
    List<String> types =
        ClassPath.from(getClass().getClassLoader())
            .getTopLevelClassesRecursive("dev.simmer")
            .stream()
            .filter(type -> !NOT_API.matcher(type.getPackageName()).matches())
            .filter(type -> !NOT_FOR_USERS.contains(type.getSimpleName()))
            .filter(type -> Modifier.isPublic(type.load().getModifiers()))
            .map(ClassPath.ClassInfo::getSimpleName)
            .toList();

    assertThat(types)
        .contains("Host", "Registry", "JdbcStore", "Chat")
        .filteredOn(type -> !Pattern.compile("\\b" + type + "\\b").matcher(manual).find())
        .as("public types that no page names")
        .isEmpty();
  }

  private static boolean exists(Page from, String target) {
    String[] parts = target.split("#", 2);
    Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
    return Files.exists(file)
        && (parts.length == 1 || Page.read(file).anchors().contains(parts[1]));
  }
}
