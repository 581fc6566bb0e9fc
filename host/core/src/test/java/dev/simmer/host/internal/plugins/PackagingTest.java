package dev.simmer.host.internal.plugins;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.simmer.host.config.PluginStatus;
import dev.simmer.sdk.ToolPlugin;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pf4j.Extension;
import org.slf4j.Logger;

/** The forms that a plugin may come in, and what it can see. */
class PackagingTest extends PluginTestBase {
  private final PluginJar hello = PluginJar.replying("hello", "greet", "hi");

  @Test
  void aPluginBuiltWithPf4jsProcessorLoads() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("Built.java"),
            """
            @org.pf4j.Extension
            public class Built implements dev.simmer.sdk.ToolPlugin {
              public void register(dev.simmer.sdk.Registry registry) {
                registry.maskSecret("built");
              }
            }
            """);
    Path manifest =
        Files.writeString(
            directory.resolve("manifest"),
            "Plugin-Id: built\nPlugin-Version: 2.1\nPlugin-Requires: >=0.1.0\n");
    String classes = Files.createDirectory(directory.resolve("out")).toString();
    String classPath =
        Stream.of(ToolPlugin.class, Extension.class, Logger.class, Nullable.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
            .map(url -> Path.of(java.net.URI.create(url)).toString())
            .collect(joining(File.pathSeparator));
    jdkTool("javac", "-cp", classPath, "-processorpath", classPath, "-d", classes, source + "");
    jdkTool("jar", "cfm", outside.resolve("b.jar") + "", manifest + "", "-C", classes, ".");

    Generation generation = load();
    assertThat(generation.secrets()).containsExactly("built");
    assertThat(status(generation, "built").version()).isEqualTo("2.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hello.jar", "hello.zip", "nested.zip", "hello"})
  void aPluginDescribedByPropertiesLoads(String name) throws Exception {
    String properties =
        "\ufeffplugin.id=hello \r\nplugin.version = 2.1\r\nplugin.dependencies=\r\n";
    hello.without("META-INF/MANIFEST.MF");
    Path path = outside.resolve(name);
    switch (name) {
      case "hello.jar" -> hello.add("plugin.properties", properties).writeTo(path);
      case "hello" -> {
        hello.writeTo(path.resolve("lib/hello.jar"));
        Files.writeString(path.resolve("plugin.properties"), properties);
      }
      default -> {
        String top = name.equals("nested.zip") ? "hello-2.1/" : "";
        new PluginJar()
            .add(top + "classes/", hello)
            .add(top + "plugin.properties", properties)
            .writeTo(path);
      }
    }

    Generation generation = load();
    assertThat(status(generation, "hello").version()).isEqualTo("2.1");
    assertThat(run(generation, "greet")).isEqualTo("hi");
  }

  @ParameterizedTest
  @CsvSource({"true, true, true", "true, false, false", "false, true, false"})
  void onlyABundledPluginOnTheClassPathRunsFromThere(
      boolean isBundled, boolean isListed, boolean runsFromThere) throws IOException {
    Path jar =
        PluginJar.of("located", Fixtures.Located.class)
            .writeTo((isBundled ? bundled : outside).resolve("located.jar"));
    String classPath = System.getProperty("java.class.path");
    try {
      if (isListed) {
        System.setProperty("java.class.path", classPath + File.pathSeparator + jar);
      }
      assertThat(load().secrets()).containsExactly(runsFromThere ? "from the host" : "on its own");
    } finally {
      System.setProperty("java.class.path", classPath);
    }
  }

  @Test
  void propertiesAreCheckedAsAManifestIs() throws IOException {
    hello
        .without("META-INF/MANIFEST.MF")
        .add("plugin.properties", "plugin.id=hello\nplugin.version=1\nplugin.requires=99.0.0")
        .writeTo(outside.resolve("hello.jar"));

    assertThat(status(load(), "hello").problem().orElseThrow()).contains("requires Simmer 99.0.0");
  }

  private static void jdkTool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classes/", "", "hello-1.0/classes/", "hello.jar", "top/lib/hello.jar"})
  void aZipLoadsInEachUsualLayoutAndLeavesNothingBehind(String place) throws Exception {
    PluginJar zip = new PluginJar().add("__MACOSX/._lib", "junk");
    (place.endsWith(".jar") ? zip.add(place, hello.bytes()) : zip.add(place, hello))
        .writeTo(outside.resolve("hello.ZIP"));

    Generation generation = load();
    Path scratch = codeOf(generation, "greet").files().scratch();
    assertThat(run(generation, "greet")).isEqualTo("hi");
    assertThat(outside.toFile().list()).containsExactly("hello.ZIP");

    release(generation);
    assertThat(scratch).doesNotExist();
  }

  @Test
  void aZipCannotWriteOutsideItsFolder() throws IOException {
    Path escaped = directory.resolve("escaped");
    hello.add("../".repeat(20) + escaped, "x").writeTo(outside.resolve("hello.zip"));

    assertThat(status(load(), "hello").problem().orElseThrow()).contains("not a valid zip");
    assertThat(escaped).doesNotExist();
  }

  @Test
  void aBundledFolderLoadsInPlaceAndAnOutsideOneFromACopy() throws Exception {
    hello.without("META-INF/MANIFEST.MF").writeTo(bundled.resolve("hello/lib/hello.jar"));
    Files.writeString(
        Files.createDirectory(bundled.resolve("hello/META-INF")).resolve("MANIFEST.MF"),
        "Plugin-Id: hello\r\nPlugin-Version: 1.0.0\r\n");
    PluginJar.replying("other", "wave", "bye").writeTo(outside.resolve("other/lib/other.jar"));

    Generation generation = load();
    assertThat(run(generation, "greet")).isEqualTo("hi");
    assertThat(run(generation, "wave")).isEqualTo("bye");
    assertThat(codeOf(generation, "greet").files().scratch()).isNull();
    assertThat(codeOf(generation, "wave").files().scratch()).isDirectory();
  }

  @Test
  void whatIsNotMeantAsAPluginIsPassedOver() throws IOException {
    Files.writeString(outside.resolve("README.md"), "mine");
    Files.writeString(outside.resolve("._hello.jar"), "a resource fork");
    Files.createDirectories(outside.resolve("maven-status/compile"));
    hello.writeTo(outside.resolve("hello.jar"));

    assertThat(load().statuses()).extracting(PluginStatus::id).containsExactly("hello");
  }

  @Test
  void aLibrarysExtensionsAreNotThePlugins() throws IOException {
    PluginJar library = PluginJar.of("library", Fixtures.Throwing.class);
    new PluginJar()
        .add("classes/", hello)
        .add("lib/a.jar", library.bytes())
        .writeTo(outside.resolve("hello.zip"));

    assertThat(load().tools()).containsOnlyKeys("greet");
  }

  @Test
  void aCopyOfTheApiInsideAPluginIsPassedOver() throws Exception {
    hello.add(ToolPlugin.class).add(Extension.class).add(Logger.class).add(Nullable.class);
    hello.writeTo(outside.resolve("hello.jar"));

    Generation generation = load();
    assertThat(run(generation, "greet")).isEqualTo("hi");
    for (Class<?> shared :
        List.of(ToolPlugin.class, Extension.class, Logger.class, Nullable.class)) {
      assertThat(codeOf(generation, "greet").loadClass(shared.getName())).isSameAs(shared);
    }
  }

  @Test
  void aPluginSeesTheWholeJdkAndNothingElseOfTheHost() throws Exception {
    hello.writeTo(outside.resolve("hello.jar"));
    ClassLoader plugin = codeOf(load(), "greet");

    for (String name :
        List.of("java.sql.Driver", "javax.xml.XMLConstants", "com.sun.source.tree.Tree")) {
      assertThat(plugin.loadClass(name)).isSameAs(Class.forName(name));
    }
    assertThat(ServiceLoader.load(ToolProvider.class, plugin))
        .extracting(ToolProvider::name)
        .contains("javac");
    for (Class<?> hidden :
        List.of(
            PluginLoader.class,
            com.google.common.base.Joiner.class,
            com.fasterxml.jackson.core.JsonFactory.class)) {
      assertThatThrownBy(() -> plugin.loadClass(hidden.getName()))
          .isInstanceOf(ClassNotFoundException.class);
      assertThat(plugin.getResource(PluginJar.entryName(hidden))).isNull();
      assertThat(Collections.list(plugin.getResources(PluginJar.entryName(hidden)))).isEmpty();
    }
  }

  @Test
  void aPluginClassIsStartedAndStoppedLast() throws IOException {
    hello
        .attribute("Plugin-Class", Fixtures.Lifecycle.class.getName())
        .add("trail.txt", trail.toString())
        .writeTo(outside.resolve("hello.jar"));

    release(load());
    assertThat(Files.readAllLines(trail)).containsExactly("started", "closed hi", "stopped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.1", "0.1", ">=0.1.0", ">=0.1.0 & <99.0.0", "*"})
  void aRequirementThatTheHostMeetsIsAccepted(String requires) throws IOException {
    hello.attribute("Plugin-Requires", requires).writeTo(outside.resolve("hello.jar"));
    assertThat(status(load(), "hello").problem()).isEmpty();
  }
}
