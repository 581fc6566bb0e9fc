package dev.simmer.examples.anthropic;

import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import dev.simmer.fakeprovider.contract.LoopContract;
import dev.simmer.host.Session;
import java.io.PrintStream;
import java.util.Map;

class AgentTest extends LoopContract {
  @Override
  protected Loop join(String url, Session session, PrintStream out) {
    var client = AnthropicOkHttpClient.builder().baseUrl(url).apiKey("none").maxRetries(0).build();
    return Agent.join(client, session, out)::takeTurn;
  }

  @Override
  protected int budgetSeconds() {
    return 270;
  }

  @Override
  protected Class<?> program() {
    return Agent.class;
  }

  @Override
  protected Map<String, String> environment(String url) {
    return Map.of("ANTHROPIC_BASE_URL", url, "ANTHROPIC_API_KEY", "none");
  }
}
