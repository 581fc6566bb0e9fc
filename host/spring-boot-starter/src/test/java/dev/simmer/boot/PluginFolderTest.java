package dev.simmer.boot;

import static dev.simmer.boot.TestService.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.Host;
import dev.simmer.sdk.ToolPlugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Plugins come from a folder, and follow its files while the service runs. */
class PluginFolderTest extends ServiceFixture {
  @TempDir Path folder;

  @Test
  void aReplacedJarServesNewCallsWhileARunningJobEndsOnTheOldOne() throws IOException {
    writeJar("1.0.0", "Hello");
    TestService service = start("simmer.plugins.directory=" + folder, "simmer.greeter.name=Ada");
    Page page = new Page(service.chat());
    assertThat(greet(service)).isEqualTo("Hello, Ada");
    Path go = directory.resolve("go");
    service.chat().send("/greet {\"after\": \"%s\"}".formatted(go)).join();

    writeJar("2.0.0", "Hej");
    eventually().until(() -> versions(service).equals(List.of("2.0.0")));

    // The host may list the new version before an open conversation has taken it up.
    eventually().until(() -> greet(service).equals("Hej, Ada"));
    Files.createFile(go);
    assertThat(page.await(ChatEvent.Wake.class).text()).contains("Hello, Ada");
  }

  @Test
  void anOpenConversationGainsAndLosesAToolAndADamagedJarChangesNothing() throws IOException {
    AtomicInteger loads = new AtomicInteger();
    ToolPlugin counter = registry -> loads.incrementAndGet();
    var variables = Map.<String, Object>of("SIMMER_PLUGINS_DIRECTORY", folder.toString());
    TestService service =
        start(
            context -> {
              context.registerBean(ToolPlugin.class, () -> counter);
              context
                  .getEnvironment()
                  .getPropertySources()
                  .addFirst(new SystemEnvironmentPropertySource("variables", variables));
            });
    service.chat().send("Hi.").join();

    Path jar = writeJar("1.0.0", "Hello");
    eventually().until(() -> versions(service).equals(List.of("1.0.0")));
    assertThat(greet(service)).isEqualTo("Hello, world");

    int before = loads.get();
    Files.writeString(jar, "half a download");
    eventually().until(() -> loads.get() > before);
    assertThat(greet(service)).isEqualTo("Hello, world");

    Files.delete(jar);
    eventually().until(() -> versions(service).isEmpty());
    service.chat().send("Hi again.").join();
    assertThat(toolsOfTheLastRequest()).contains("build").doesNotContain("greet");
  }

  @Test
  void aJarThatIsNotTrustedIsNotLoaded() throws IOException {
    writeJar("1.0.0", "Hello");

    TestService service =
        start("simmer.plugins.directory=" + folder, "simmer.plugins.trusted=" + "0".repeat(64));

    assertThat(versions(service)).isEmpty();
    assertThat(service.bean(Host.class).plugins().toString()).contains("not in plugins.trusted");
  }

  @Test
  void aMissingFolderStopsTheStartAndABlankNameMeansNone() {
    assertThatThrownBy(() -> start("simmer.plugins.directory=" + folder.resolve("missing")))
        .hasMessageContainingAll("simmer.plugins.directory", "missing is not a directory");
    assertThat(start("simmer.plugins.directory=").chat().send("Hi.").join()).endsWith("Hi.");
  }

  private List<String> toolsOfTheLastRequest() {
    var options = (ToolCallingChatOptions) model.prompts.get(model.prompts.size() - 1).getOptions();
    return options.getToolCallbacks().stream()
        .map(tool -> tool.getToolDefinition().name())
        .toList();
  }

  private static List<String> versions(TestService service) {
    return service.bean(Host.class).plugins().stream()
        .filter(plugin -> plugin.loaded() && plugin.id().equals("greeter"))
        .map(plugin -> plugin.version())
        .toList();
  }

  private static String greet(TestService service) {
    service.chat().send("/greet {}").join();
    List<ChatEvent> history = service.chat().history();
    return ((ChatEvent.Result) history.get(history.size() - 2)).text();
  }

  private Path writeJar(String version, String greeting) throws IOException {
    Path jar = folder.resolve("greeter.jar");
    Map<String, String> texts =
        Map.of(
            "META-INF/MANIFEST.MF",
            "Manifest-Version: 1.0\nPlugin-Id: greeter\nPlugin-Version: " + version + "\n",
            "META-INF/extensions.idx",
            GreetingPlugin.class.getName(),
            "greeting.txt",
            greeting);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> text : texts.entrySet()) {
        zip.putNextEntry(new ZipEntry(text.getKey()));
        zip.write(text.getValue().getBytes(UTF_8));
      }
      for (Class<?> type : GreetingPlugin.class.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        zip.putNextEntry(new ZipEntry(name));
        try (InputStream code = type.getResourceAsStream("/" + name)) {
          code.transferTo(zip);
        }
      }
    }
    return jar;
  }
}
