package dev.simmer.examples.openai;

import com.openai.client.okhttp.OpenAIOkHttpClient;
import dev.simmer.fakeprovider.contract.LoopContract;
import dev.simmer.host.Session;
import java.io.PrintStream;
import java.util.Map;

class AgentTest extends LoopContract {
  @Override
  protected Loop join(String url, Session session, PrintStream out) {
    var client =
        OpenAIOkHttpClient.builder().baseUrl(url + "/v1").apiKey("none").maxRetries(0).build();
    return Agent.join(client, session, out)::takeTurn;
  }

  @Override
  protected int budgetSeconds() {
    return 1770;
  }

  @Override
  protected Class<?> program() {
    return Agent.class;
  }

  @Override
  protected Map<String, String> environment(String url) {
    return Map.of("OPENAI_BASE_URL", url + "/v1", "OPENAI_API_KEY", "none");
  }
}
