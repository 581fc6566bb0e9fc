package dev.simmer.examples.service;

import static dev.simmer.fakeprovider.Reply.text;

import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.fakeprovider.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A provider for the browser's tests. It prints its address. Each line of its input then names how
 * it answers from now on, and is printed back.
 */
final class TroubledProvider {
  private static final Map<String, Reply> REPLIES =
      Map.of(
          "works", text("All is well."),
          "calls", Reply.toolCall("bash", "{\"command\": \"sleep 600\"}"),
          "refuses", Reply.refusal(),
          "fails", Reply.error(400, "a detail for the log alone"),
          "overloaded", Reply.overloaded(),
          "stalls", text("Let me think").stalled(),
          "hangs", text("Too late.").after(new CompletableFuture<>()));

  private TroubledProvider() {}

  public static void main(String[] args) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (FakeProvider provider = FakeProvider.start()) {
      System.out.println(provider.url());
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        provider.afterScript(REPLIES.get(line));
        System.out.println(line);
      }
    }
  }
}
