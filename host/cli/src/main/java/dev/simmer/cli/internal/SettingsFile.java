package dev.simmer.cli.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One of an application's JSON or TOML files, as it is now. */
public record SettingsFile(Path path, JsonNode content) {
  public static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** Reads a file. One that does not exist is empty. */
  public static SettingsFile read(Path path) throws IOException {
    try {
      if (!Files.exists(path)) {
        return new SettingsFile(path, JSON.missingNode());
      }
      return new SettingsFile(
          path,
          path.toString().endsWith(".toml")
              ? new TomlMapper().readTree(Files.readString(path).replaceFirst("^\uFEFF", ""))
              : JSON.readTree(path.toFile()));
    } catch (JsonProcessingException e) {
      // The parser's message would quote the file, which may hold a secret.
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new IOException(path + " is malformed" + where, e);
    }
  }

  public static List<SettingsFile> readAll(List<Path> paths) throws IOException {
    List<SettingsFile> files = new ArrayList<>();
    for (Path path : paths) {
      files.add(read(path));
    }
    return files;
  }

  /** Returns a folder's entries whose names end in {@code suffix}, or the path of such a file. */
  public static List<Path> list(Path path, String suffix) throws IOException {
    try (Stream<Path> entries = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
      return entries
          .filter(entry -> entry.toString().endsWith(suffix) && Files.exists(entry))
          .sorted()
          .toList();
    }
  }

  /** Returns the value in the last of the files that has one, or a missing node. */
  public static JsonNode last(List<SettingsFile> files, String pointer) {
    return files.stream()
        .map(file -> file.content.at(pointer))
        .reduce(JSON.missingNode(), (earlier, later) -> later.isMissingNode() ? earlier : later);
  }

  /** Returns the texts of a list, or a lone text. */
  public static List<String> texts(JsonNode value) {
    return (value.isTextual() ? Stream.of(value) : value.valueStream())
        .map(each -> each.asText().strip())
        .toList();
  }

  public List<String> texts(String pointer) {
    return texts(content.at(pointer));
  }
}
