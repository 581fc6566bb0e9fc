package dev.simmer.fakeprovider.contract;

import static dev.simmer.fakeprovider.Reply.toolCall;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.simmer.fakeprovider.Reply;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The tools that the model calls in a {@link ConversationContract}, and the calls to them. */
final class Workshop implements ToolPlugin {
  /** The name in a call that is cut off. Its arguments would be valid with a closing brace. */
  static final String HALF = "half";

  /** Schemas that a framework or a provider does not take as they are. Each has {@code size}. */
  static final Map<String, String> ODD_SCHEMAS =
      Map.of(
          "anything",
          "{'type':'object','properties':{'size':true}}",
          "tuple",
          "{'type':'object','properties':{'size':{'type':'array','items':[{'type':'number'}]}}}",
          "referring",
          "{'type':'object','properties':{'box':{'$ref':'#/$defs/box'}},"
              + "'$defs':{'box':{'type':'object','properties':{'size':{'type':'number'}}}}}",
          "either",
          "{'type':'object','oneOf':[{'properties':{'size':{'type':'number'}}},"
              + "{'properties':{'weight':{'type':'number'}},'required':['weight']}]}");

  /** What a tool attaches as {@code image/png}. */
  enum Shot {
    GOOD,
    TALL,
    HTML,
    JPEG,
    TRUNCATED;

    byte[] bytes() {
      return switch (this) {
        case GOOD -> Pictures.of("png", 8, 8);
        case TALL -> Pictures.of("png", 100, 9000);
        case HTML -> "<html>Sign in</html>".getBytes(UTF_8);
        case JPEG -> Pictures.of("jpeg", 8, 8);
        case TRUNCATED -> Arrays.copyOf(GOOD.bytes(), 45);
      };
    }
  }

  record Write(String name, @Nullable String text) {}

  record Read(int bytes) {}

  record Deploy(String name, int seconds, Shot shot) {}

  record Shoot(Shot shot) {}

  /** The names in the calls of {@code write} and of {@code deploy} that have run. */
  final List<String> written = new CopyOnWriteArrayList<>();

  final List<String> deployed = new CopyOnWriteArrayList<>();

  /** Further tools that the next host has, as names and schemas with single quotes. */
  final Map<String, String> extra = new LinkedHashMap<>();

  static Reply write(String name) {
    return toolCall("write", "{\"name\":\"" + name + "\"}");
  }

  static Reply halfACall() {
    return toolCall("write", "{\"name\": \"" + HALF + "\"");
  }

  /** Returns a reply with four calls, each for a result of that size. */
  static Reply readFour(int bytes) {
    Reply one = toolCall("read", "{\"bytes\":" + bytes + "}");
    return one.and(one).and(one).and(one);
  }

  static Reply shoot(Shot shot) {
    return toolCall("shoot", "{\"shot\":\"" + shot + "\"}");
  }

  static Reply deploy(String name, int seconds, Shot shot) {
    String arguments = "{\"name\":\"%s\",\"seconds\":%s,\"shot\":\"%s\"}";
    return toolCall("deploy", arguments.formatted(name, seconds, shot));
  }

  static String endingOf(String deployment) {
    return "DEPLOYED-" + deployment + ".";
  }

  @Override
  public void register(Registry registry) {
    registry.addTool(
        ToolSpec.of("write", "Writes a file.", Write.class),
        (write, job) -> {
          written.add(write.name());
          return ToolResult.of("Written.");
        });
    registry.addTool(
        ToolSpec.of("read", "Reads a file.", Read.class),
        (read, job) ->
            ToolResult.of(
                "A line of the file, which is long enough to count.\n".repeat(read.bytes() / 50)));
    registry.addTool(
        ToolSpec.of("shoot", "Takes a screenshot.", Shoot.class),
        (shoot, job) -> withShot("Taken.", shoot.shot()));
    registry.addTool(
        ToolSpec.of("deploy", "Deploys a service.", Deploy.class),
        (deploy, job) -> {
          deployed.add(deploy.name());
          job.sleep(Duration.ofSeconds(deploy.seconds()));
          return withShot(endingOf(deploy.name()), deploy.shot());
        });
    extra.forEach(
        (name, schema) ->
            registry.addTool(
                ToolSpec.builder(name, "Measures.", schema.replace('\'', '"')).build(),
                (arguments, job) -> ToolResult.of("Measured.")));
  }

  private static ToolResult withShot(String text, Shot shot) {
    return ToolResult.of(text).withAttachment("shot.png", "image/png", shot.bytes());
  }
}
