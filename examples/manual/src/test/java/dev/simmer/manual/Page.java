package dev.simmer.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the checkout. */
record Page(Path file, String text) {
  static final Path ROOT = Path.of(System.getProperty("simmer.root")).normalize();

  private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

  static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the pages for users: the README, and those in {@code docs}. */
  static List<Page> manual() {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(Page::read)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the manual's listings in any of these languages. */
  static Stream<Listing> listingsIn(String... languages) {
    return manual().stream()
        .flatMap(Page::listings)
        .filter(listing -> List.of(languages).contains(listing.language()));
  }

  Stream<Listing> listings() {
    return FENCED
        .matcher(text)
        .results()
        .map(block -> new Listing(this, lineAt(block.start()), block.group(1), block.group(2)));
  }

  List<String> linkTargets() {
    return LINK.matcher(prose()).results().map(link -> link.group(1)).toList();
  }

  /** Returns the anchor of each heading, as GitHub forms it. */
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }

  private String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  private int lineAt(int offset) {
    return (int) text.substring(0, offset).lines().count() + 1;
  }
}
