package dev.simmer.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * Compiles the manual's Java. A listing with imports stands alone. Any other is a fragment, which
 * gets the imports of {@code Surroundings.java} and is compiled inside a subclass of it.
 */
class JavaListingsTest {
  private static final Path SURROUNDINGS = Path.of("src/test/resources/Surroundings.java");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;");

  @Test
  void everyListingCompiles() throws IOException {
    List<Listing> listings = Page.listingsIn("java").toList();

    assertThat(listings).hasSizeGreaterThan(20);
    assertThat(errorsIn(listings)).isEmpty();
  }

  @Test
  void aMistakeIsReportedWithItsPageAndLine() throws IOException {
    Page page = new Page(Page.ROOT.resolve("page.md"), "Try:\n```java\n\nsession.wake();\n```\n");

    assertThat(errorsIn(page.listings().toList()))
        .singleElement()
        .asString()
        .startsWith("page.md:4: cannot find symbol");
  }

  private static List<String> errorsIn(List<Listing> listings) throws IOException {
    String surroundings = Files.readString(SURROUNDINGS);
    String imports =
        String.join("", IMPORT.matcher(surroundings).results().map(MatchResult::group).toList());
    List<Source> sources =
        new ArrayList<>(List.of(new Source("Surroundings.java", 0, surroundings)));
    for (Listing listing : listings) {
      String code = complete(listing.text(), "Listing" + sources.size(), imports);
      sources.add(new Source(listing.page().toString(), listing.line(), code));
    }
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options = List.of("-proc:none", "-cp", System.getProperty("java.class.path"));
    ((JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, sources))
        .analyze();
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> ((Source) error.getSource()).describe(error))
        .toList();
  }

  /** Adds what the listing lacks without adding a line before it, so line numbers stay true. */
  private static String complete(String listing, String name, String imports) {
    if (IMPORT.matcher(listing).find()) {
      // Several programs have the same name, so each gets a package of its own.
      return listing.startsWith("package ") ? listing : "package " + name + ";" + listing;
    }
    // The condition lets a fragment end in a return statement, or not.
    String members =
        listing.startsWith("@")
            ? listing
            : "Object run() throws Exception { if (true) {" + listing + "} return null; }";
    return imports + "abstract class " + name + " extends Surroundings {" + members + "}";
  }

  private static final class Source extends SimpleJavaFileObject {
    private final String origin;
    private final int linesBefore;
    private final String code;

    Source(String origin, int linesBefore, String code) {
      super(URI.create("listing:///" + origin + "/" + linesBefore), Kind.SOURCE);
      this.origin = origin;
      this.linesBefore = linesBefore;
      this.code = code;
    }

    String describe(Diagnostic<?> error) {
      return "%s:%d: %s"
          .formatted(origin, linesBefore + error.getLineNumber(), error.getMessage(Locale.ROOT));
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return code;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return code.contains(simpleName);
    }
  }
}
