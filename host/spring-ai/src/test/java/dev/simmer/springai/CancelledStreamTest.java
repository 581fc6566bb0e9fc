package dev.simmer.springai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Host;
import dev.simmer.host.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.client.ChatClient;
import reactor.core.Disposable;

/** A provider stops writing, and billing, only when its connection is closed. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CancelledStreamTest {
  private static final String START =
      """
      event: message_start
      data: {"type":"message_start","message":{"id":"m","type":"message","role":"assistant","model":"m","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Once"}}

      """;

  @Test
  void cancellingAReplyClosesItsConnection() throws IOException {
    try (ServerSocket provider = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Host host = Host.builder().build();
        Session session = host.newSession().open()) {
      var options =
          AnthropicChatOptions.builder()
              .baseUrl("http://127.0.0.1:" + provider.getLocalPort())
              .apiKey("none");
      var model =
          AnthropicChatModel.builder()
              .options(options.build())
              .httpClientBuilderCustomizer(new SimmerAnthropicCustomizer())
              .build();
      CompletableFuture<String> first = new CompletableFuture<>();
      ChatClient client =
          ChatClient.builder(model).defaultAdvisors(SimmerAdvisor.of(session)).build();
      Disposable reply = client.prompt("Tell.").stream().content().subscribe(first::complete);
      try (Socket connection = provider.accept()) {
        String response =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n";
        connection
            .getOutputStream()
            .write(response.formatted(START.length(), START).getBytes(UTF_8));
        assertThat(first.join()).isEqualTo("Once");

        reply.dispose();

        connection.setSoTimeout(30_000);
        assertThat(connection.getInputStream().readAllBytes()).asString(UTF_8).contains("Tell.");
      }
    }
  }
}
