package dev.simmer.cli.setup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and writes the applications' JSON files, and builds the parts that they have in common. */
final class JsonFiles {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonFiles() {}

  /** A file that is absent or blank counts as an empty object. */
  static ObjectNode read(Path file) throws IOException {
    try {
      JsonNode root = Files.exists(file) ? JSON.readTree(file.toFile()) : JSON.missingNode();
      if (root instanceof ObjectNode object) {
        return object;
      } else if (root.isMissingNode()) {
        return JSON.createObjectNode();
      }
      throw new SetupException(file + " does not hold a JSON object. Mend it first.");
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new SetupException(
          file + " is not plain JSON" + where + ". Mend it, and take out any comments, first.");
    }
  }

  static String format(JsonNode value) throws JsonProcessingException {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter());
    return JSON.writer(printer).writeValueAsString(value) + "\n";
  }

  static ObjectNode server(Request request) {
    ObjectNode server = JSON.createObjectNode().put("command", request.launcher().toString());
    return server.set("args", JSON.valueToTree(request.serverArguments()));
  }

  static ObjectNode hook(String command, int timeout) {
    return JSON.createObjectNode()
        .put("type", "command")
        .put("command", command)
        .put("timeout", timeout);
  }

  /** Returns whether a hook is one that a setup wrote, for this installation or an earlier one. */
  static boolean isOurs(JsonNode hook) {
    return hook.path("command").asText().matches("(?s)'/.*' await --app \\w+( --at-start)?");
  }

  /** Makes {@code hook} Simmer's only hook for the event, or removes Simmer's if it is null. */
  static void setHook(ObjectNode settings, String event, @Nullable ObjectNode hook) {
    for (JsonNode group : settings.path("hooks").path(event)) {
      // The user may have put hooks of their own beside Simmer's.
      if (group.path("hooks") instanceof ArrayNode hooks && hooks.size() > 1) {
        hooks.removeIf(JsonFiles::isOurs);
      }
    }
    ObjectNode group = JSON.createObjectNode();
    group.putArray("hooks").add(hook);
    setItem(
        settings,
        "hooks",
        event,
        each -> isOurs(each.path("hooks").path(0)),
        hook == null ? null : group);
  }

  /**
   * Replaces Simmer's item in the list {@code section.name}, adds it at the end, or removes it if
   * {@code item} is null. A list or a section that this empties is removed too.
   */
  static void setItem(
      ObjectNode settings,
      String section,
      String name,
      Predicate<JsonNode> isOurs,
      @Nullable JsonNode item) {
    if (item == null && settings.path(section).path(name).valueStream().noneMatch(isOurs)) {
      return;
    }
    ObjectNode parent = settings.withObjectProperty(section);
    ArrayNode list = parent.withArrayProperty(name);
    int place = (int) list.valueStream().takeWhile(isOurs.negate()).count();
    list.removeIf(isOurs);
    if (item != null) {
      list.insert(place, item);
    }
    if (list.isEmpty()) {
      parent.remove(name);
    }
    if (parent.isEmpty()) {
      settings.remove(section);
    }
  }
}
