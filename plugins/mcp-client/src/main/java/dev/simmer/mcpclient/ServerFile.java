package dev.simmer.mcpclient;

import static dev.simmer.mcpclient.Fields.field;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads a file in the form {@code {"mcpServers": {…}}}. Other MCP clients may share the file, so
 * keys that mean nothing here are passed over. No error quotes a value, which could be a secret.
 */
final class ServerFile {
  private static final String AUTHORIZATION = "Authorization";
  private static final ObjectReader READER =
      Json.JACKSON
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  private final Variables variables;
  private final Credentials credentials;

  ServerFile(Variables variables, Credentials credentials) {
    this.variables = variables;
    this.credentials = credentials;
  }

  /**
   * Returns the servers that are turned on, by name.
   *
   * @throws IllegalArgumentException for a mistake that is not confined to one server's entry
   */
  List<ServerEntry> read(Path file) {
    JsonNode whole = parse(file);
    JsonNode servers = field(whole, "mcpServers");
    if (!servers.isObject()) {
      throw new IllegalArgumentException(file + " needs the form {\"mcpServers\": {\"NAME\": …}}");
    }
    List<ServerEntry> entries = new ArrayList<>();
    for (Map.Entry<String, JsonNode> server : servers.properties()) {
      String name = server.getKey();
      Switches switches = new Switches(whole, name, server.getValue(), variables);
      try {
        if (switches.isServerOn()) {
          entries.add(new ServerEntry(name, address(server.getValue()), switches.tools()));
        }
      } catch (IllegalArgumentException e) {
        String mistake = "in " + file + ", " + e.getMessage();
        entries.add(new ServerEntry(name, new ServerEntry.Unusable(mistake), tool -> false));
      }
    }
    entries.sort(Comparator.comparing(ServerEntry::name));
    return entries;
  }

  private static JsonNode parse(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return READER.readTree(in);
    } catch (JsonProcessingException e) {
      JsonLocation where = e.getLocation();
      throw new IllegalArgumentException(
          file
              + (where == null ? "" : ", line " + where.getLineNr())
              + (e instanceof MismatchedInputException
                  ? ": a key is given twice, or more follows the closing bracket"
                  : ": not valid JSON"));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private ServerEntry.Address address(JsonNode server) {
    String command = text(server, "command");
    String url =
        Stream.of("httpUrl", "serverUrl", "url")
            .map(key -> text(server, key).strip())
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    if (command.isBlank() == url.isEmpty()) {
      throw new IllegalArgumentException("it needs either a command or a url");
    }
    return url.isEmpty() ? stdio(command, server) : http(url, server);
  }

  private ServerEntry.Stdio stdio(String program, JsonNode server) {
    JsonNode arguments = field(server, "args");
    if (!arguments.isArray() && !arguments.isMissingNode()) {
      throw new IllegalArgumentException("args must be a list");
    }
    List<String> command = new ArrayList<>(List.of(variables.expandHome(program)));
    arguments.forEach(argument -> command.add(expanded(argument, "each of args")));
    credentials.noteArguments(command);
    Path directory = Path.of(variables.expandHome(text(server, "cwd"))).toAbsolutePath();
    return new ServerEntry.Stdio(
        command, directory, variables.serverEnvironment(pairs(server, "env")));
  }

  private ServerEntry.Http http(String url, JsonNode server) {
    if (text(server, "type").equalsIgnoreCase("sse")) {
      throw new IllegalArgumentException(
          "the deprecated type sse is not supported; use the server's Streamable HTTP endpoint");
    }
    HttpRequest.Builder trial;
    try {
      trial = HttpRequest.newBuilder(URI.create(url));
    } catch (IllegalArgumentException quotesTheUrl) {
      throw new IllegalArgumentException("url must be a valid http:// or https:// address");
    }
    Map<String, String> headers = pairs(server, "headers");
    for (Map.Entry<String, String> header : headers.entrySet()) {
      try {
        trial.header(header.getKey(), header.getValue());
      } catch (IllegalArgumentException quotesTheValue) {
        throw new IllegalArgumentException("the header " + header.getKey() + " cannot be sent");
      }
    }
    URI address = URI.create(url);
    String user = address.getUserInfo();
    if (user != null && headers.keySet().stream().noneMatch(AUTHORIZATION::equalsIgnoreCase)) {
      byte[] login = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
      String basic = "Basic " + Base64.getEncoder().encodeToString(login);
      credentials.noteNamed(AUTHORIZATION, basic);
      headers.put(AUTHORIZATION, basic);
    }
    return new ServerEntry.Http(address, headers);
  }

  private Map<String, String> pairs(JsonNode server, String key) {
    JsonNode object = field(server, key);
    if (!object.isObject() && !object.isMissingNode()) {
      throw new IllegalArgumentException(key + " must be an object");
    }
    Map<String, String> pairs = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> pair : object.properties()) {
      pairs.put(pair.getKey(), expanded(pair.getValue(), key + "." + pair.getKey()));
    }
    pairs.forEach(credentials::noteNamed);
    return pairs;
  }

  private String text(JsonNode server, String key) {
    JsonNode value = field(server, key);
    return value.isMissingNode() ? "" : expanded(value, key);
  }

  private String expanded(JsonNode value, String what) {
    if (value.isContainerNode() || value.isNull() || value.asText().contains("\0")) {
      throw new IllegalArgumentException(what + " must be a text");
    }
    String text = variables.expand(value.asText());
    credentials.noteWithin(text);
    return text;
  }
}
