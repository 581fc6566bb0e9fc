package dev.simmer.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
  private static final JavaClasses SIMMER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.simmer");

  /** Each module, with the others that it may use. */
  private static final Map<String, String> MODULES =
      Map.ofEntries(
          entry("ttl", ""),
          entry("sdk", ""),
          entry("host", "ttl sdk"),
          entry("store", "sdk host"),
          entry("mcp", "sdk host"),
          entry("dialogue", "sdk host"),
          entry("langchain4j", "ttl sdk host dialogue"),
          entry("springai", "ttl sdk host dialogue"),
          entry(
              "boot",
              "sdk host store mcp dialogue springai terminal bashtimeout guard audit sandbox waits"),
          entry("testkit", "ttl sdk host"),
          entry("cli", "ttl sdk host store mcp guard"),
          entry("audit", "sdk"),
          entry("bashtimeout", "sdk"),
          entry("guard", "sdk"),
          entry("mcpclient", "sdk"),
          entry("sandbox", "sdk"),
          entry("task", "sdk"),
          entry("temporal", "sdk"),
          entry("waits", "sdk"),
          entry("terminal", "sdk"));

  static Stream<String> modules() {
    return SIMMER.stream()
        .map(each -> each.getPackageName().split("\\.", -1)[2])
        .distinct()
        .sorted();
  }

  @Test
  void everyModuleHasARowAndEveryRowAModule() {
    assertThat(modules()).containsExactlyInAnyOrderElementsOf(MODULES.keySet());
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleUsesOnlyThoseBelowIt(String module) {
    String[] allowed =
        Arrays.stream((module + " " + MODULES.get(module)).split(" "))
            .map(name -> "dev.simmer." + name + "..")
            .toArray(String[]::new);

    classes()
        .that(resideInAPackage(allowed[0]))
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("dev.simmer..").or(resideInAnyPackage(allowed)))
        .check(SIMMER);
  }

  /** The packages are the steps of a call, and each uses only the steps after it. */
  @ParameterizedTest(name = "{0} may use: {1}")
  @CsvSource({
    "cache, call job toolbox concurrent plugins settings",
    "session, cache jobstool call job delivery toolbox concurrent output plugins settings",
    "jobstool, call job delivery toolbox concurrent output plugins schema settings",
    "call, job delivery toolbox concurrent output plugins schema settings",
    "job, delivery toolbox concurrent output settings",
    "delivery, concurrent output settings",
    "toolbox, concurrent output plugins settings",
    "plugins, schema settings output",
    "concurrent, ''",
    "output, ''",
    "output.masking, output.cleaning output.spooling",
    "output.cleaning, output.spooling",
    "output.spooling, ''",
  })
  void aPackageOfTheCoreUsesOnlyThoseBelowIt(String room, String below) {
    checkRoom("dev.simmer.host", room, below);
  }

  @ParameterizedTest(name = "{0} may use: {1}")
  @CsvSource({
    "http, protocol tasks companion messages transport",
    "protocol, tasks companion messages transport",
    "tasks, messages transport",
    "companion, messages transport",
    "messages, transport",
    "transport, ''",
  })
  void aPackageOfTheMcpServerUsesOnlyThoseBelowIt(String room, String below) {
    checkRoom("dev.simmer.mcp", room, below);
  }

  /** The tools and the launchers meet only in the engine. */
  @ParameterizedTest(name = "{0} may use: {1}")
  @CsvSource({
    "tools, engine screen",
    "linux, engine screen",
    "portable, engine screen",
    "remote, engine screen",
    "engine, screen",
    "screen, ''",
  })
  void aPackageOfTheTerminalUsesOnlyThoseBelowIt(String room, String below) {
    checkRoom("dev.simmer.terminal", room, below);
  }

  private static void checkRoom(String root, String room, String below) {
    String[] allowed =
        Arrays.stream((room + " " + below).strip().split(" "))
            .map(name -> root + ".internal." + name + "..")
            .toArray(String[]::new);
    classes()
        .that(resideInAPackage(allowed[0]))
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackages(root, root + ".internal..").or(resideInAnyPackage(allowed)))
        .check(SIMMER);
  }

  @Test
  void theSdkNeedsOnlyPf4jAndJspecify() {
    classes()
        .that(resideInAPackage("dev.simmer.sdk.."))
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage("dev.simmer.sdk..", "java..", "org.pf4j", "org.jspecify..", ""))
        .check(SIMMER);
  }

  @Test
  void theCoreKnowsNoShellAndNoDatabase() {
    noClasses()
        .that(resideInAPackage("dev.simmer.host.."))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.sql..", "com.pty4j..")
                .or(JavaClass.Predicates.belongToAnyOf(ProcessBuilder.class, Process.class)))
        .check(SIMMER);
  }

  @ParameterizedTest
  @MethodSource("modules")
  void onlyAModuleItselfUsesItsInternals(String module) {
    noClasses()
        .that(resideOutsideOfPackage("dev.simmer." + module + ".."))
        .should()
        .dependOnClassesThat(resideInAPackage("dev.simmer." + module + ".internal.."))
        .check(SIMMER);
  }

  @Test
  void onlyTheAdapterAndTheStarterKnowSpring() {
    noClasses()
        .that(resideOutsideOfPackages("dev.simmer.springai..", "dev.simmer.boot.."))
        .should()
        .dependOnClassesThat(resideInAnyPackage("org.springframework..", "io.micrometer.."))
        .check(SIMMER);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.simmer.(**)").should().beFreeOfCycles().check(SIMMER);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(SIMMER.stream().map(JavaClass::getPackage).distinct())
        .isNotEmpty()
        .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
        .isEmpty();
  }

  @Test
  void publicSignaturesNameNoLibraryAndNothingInternal() {
    Stream<JavaClass> promised =
        SIMMER.stream()
            .filter(resideOutsideOfPackage("..internal.."))
            .filter(Signatures::isVisible);

    assertThat(promised.flatMap(Signatures::leaksOf)).isEmpty();
  }

  @Test
  void aLeakIsFoundEvenInATypeArgument() {
    JavaClass fixture = new ClassFileImporter().importClass(Leaky.class);

    assertThat(Signatures.leaksOf(fixture))
        .singleElement()
        .asString()
        .contains("nodes()", "JsonNode");
  }

  public interface Leaky {
    List<? extends JsonNode> nodes();
  }
}
