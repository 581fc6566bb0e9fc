package dev.simmer.mcpclient;

import static dev.simmer.mcpclient.Fields.at;
import static dev.simmer.mcpclient.Fields.field;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The keys with which MCP clients turn a server or some of its tools off. They all hold together,
 * so that a file which is shared with another client offers no more here than it does there.
 */
record Switches(JsonNode file, String server, JsonNode entry, Variables variables) {
  private static final List<String> ON = List.of("enabled", "enable", "isActive", "active");
  private static final List<String> SERVERS_OFF =
      List.of("mcp.excluded", "disabledMcpServers", "disabledMcpjsonServers", "disabledServers");
  private static final List<String> TOOLS_ON =
      List.of("includeTools", "enabledTools", "allowedTools", "allowTools");
  private static final List<String> TOOLS_OFF =
      List.of(
          "excludeTools",
          "excludedTools",
          "disabledTools",
          "disallowedTools",
          "deniedTools",
          "blockedTools",
          "tools.exclude");

  boolean isServerOn() {
    List<String> name = List.of(server);
    return isOn(entry)
        && SERVERS_OFF.stream().noneMatch(key -> lists(names(file, key), name))
        && (at(file, "mcp.allowed").isEmpty() || lists(names(file, "mcp.allowed"), name));
  }

  /** Returns whether a tool is on, given the server's own name for it. */
  Predicate<String> tools() {
    List<List<Pattern>> allowed = new ArrayList<>();
    TOOLS_ON.stream()
        .filter(key -> !field(entry, key).isMissingNode())
        .forEach(key -> allowed.add(names(entry, key)));
    JsonNode tools = field(entry, "tools");
    if (tools.isArray() || tools.isTextual()) {
      allowed.add(names(entry, "tools"));
    } else if (!names(entry, "tools.include").isEmpty()) {
      allowed.add(names(entry, "tools.include"));
    }
    List<Pattern> denied = new ArrayList<>();
    for (String key : TOOLS_OFF) {
      denied.addAll(names(entry, key));
      denied.addAll(names(file, key));
    }
    for (Map.Entry<String, JsonNode> tool : tools.properties()) {
      JsonNode value = tool.getValue();
      if (value.isBoolean() ? !value.asBoolean() : !isOn(value)) {
        denied.add(glob(tool.getKey()));
      }
    }
    return tool -> {
      List<String> spellings =
          Stream.of("", server + "_", server + "__", "mcp_" + server + "_", "mcp__" + server + "__")
              .map(prefix -> prefix + tool)
              .toList();
      return !lists(denied, spellings) && allowed.stream().allMatch(on -> lists(on, spellings));
    };
  }

  private boolean isOn(JsonNode object) {
    return !flag(object, "disabled", false) && ON.stream().allMatch(key -> flag(object, key, true));
  }

  private boolean flag(JsonNode object, String key, boolean byDefault) {
    JsonNode value = field(object, key);
    String text = value.isContainerNode() ? value.toString() : variables.expand(value.asText());
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      case "" -> byDefault;
      default -> throw new IllegalArgumentException(key + " must be true or false");
    };
  }

  private List<Pattern> names(JsonNode object, String key) {
    JsonNode value = at(object, key);
    List<Pattern> names = new ArrayList<>();
    for (JsonNode item : value.isArray() || value.isMissingNode() ? value : List.of(value)) {
      if (item.isContainerNode()) {
        throw new IllegalArgumentException(key + " must be a list of names");
      }
      // Gemini CLI lets a name be followed by arguments in brackets.
      String text = variables.expand(item.asText()).replaceAll("\\(.*?\\)", "");
      Stream.of(text.split(",")).map(Switches::glob).forEach(names::add);
    }
    return names;
  }

  private static Pattern glob(String name) {
    return Pattern.compile(
        Pattern.quote(name.strip()).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"),
        Pattern.CASE_INSENSITIVE);
  }

  private static boolean lists(List<Pattern> patterns, List<String> spellings) {
    return patterns.stream().anyMatch(name -> spellings.stream().anyMatch(name.asMatchPredicate()));
  }
}
