package dev.simmer.examples.ci;

import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Settings;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolPlugin;
import dev.simmer.sdk.ToolSpec;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import org.pf4j.Extension;

/** Offers {@code ci_build}, which runs a pipeline on the server at {@code ci.url}. */
@Extension
public final class CiPlugin implements ToolPlugin {
  static final String BUILD = "ci_build";

  /** Java 17 cannot close an HTTP client, so all sessions and reloads share this one. */
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  /** Creates the plugin, which takes everything from the settings. */
  public CiPlugin() {}

  @Override
  public void register(Registry registry) {
    Settings settings = registry.settings("ci");
    Optional<String> url = settings.text("url");
    Optional<String> token = settings.secret("token");
    Optional<String> feedToken = settings.secret("feedToken");
    if (url.isEmpty()) {
      return;
    }
    CiServer server = new CiServer(HTTP, address(settings, url.get()));
    Builds builds = new Builds(registry.sessionState(session -> Login.of(server, session, token)));

    registry.addTool(
        ToolSpec.builder(BUILD, "Runs a pipeline on the CI server, to its end.", Pipeline.class)
            .timing(pipeline -> Timing.standard().killAfter(Duration.ofHours(2)))
            .build(),
        builds::start);
    registry.addResumer(BUILD, builds::resume);
    registry.addHook(new HouseRules());
    feedToken.ifPresent(secret -> registry.addListener(new Feed(server, secret)));
  }

  private static URI address(Settings settings, String url) {
    if (!url.matches("https?://\\S+")) {
      throw settings.invalid("url", "must start with https:// or http://");
    }
    return URI.create(url.endsWith("/") ? url : url + "/");
  }
}
