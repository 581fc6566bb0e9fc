package dev.simmer.boot;

import static dev.simmer.fakeprovider.Reply.text;

import dev.simmer.fakeprovider.FakeProvider;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Adds a provider for real clients, which answers "Fine." once its script has ended. */
abstract class ProviderFixture extends ServiceFixture {
  FakeProvider provider;

  @BeforeEach
  void startProvider() throws IOException {
    provider = FakeProvider.start();
    provider.afterScript(text("Fine."));
  }

  @AfterEach
  void stopProvider() {
    provider.close();
  }
}
