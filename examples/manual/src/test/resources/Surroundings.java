import static dev.simmer.fakeprovider.Reply.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.boot.*;
import dev.simmer.fakeprovider.FakeProvider;
import dev.simmer.host.*;
import dev.simmer.host.inbox.*;
import dev.simmer.langchain4j.SimmerChatModel;
import dev.simmer.mcp.*;
import dev.simmer.sdk.*;
import dev.simmer.springai.*;
import dev.simmer.store.*;
import dev.simmer.store.contract.InboxStoreContract;
import dev.simmer.terminal.TerminalPlugin;
import dev.simmer.ttl.*;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.function.*;
import java.util.stream.Stream;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.stereotype.Component;

/** What the manual's fragments take for granted: Simmer's objects, and the reader's own code. */
abstract class Surroundings {
  Host host;
  Session session;
  Registry registry;
  Job job;
  ToolSpec<Object> spec;
  Conversations conversations;
  dev.langchain4j.model.chat.ChatModel model;

  String name, json, token, body, sessionId, userId, alicesToken;
  byte[] bytes;
  Object lastRequest;
  Consumer<String> show;
  Assistant assistant;
  Dialog dialog;
  Exports exports;
  Page page;
  Redis redis;
  Shop shop;
  Warehouse warehouse;

  abstract Assistant agentAt(String url);
  abstract String ensureBox(ExtensionContext session);
  abstract void open(String sessionId);
  abstract void send(String text) throws IOException;
  abstract Usage sendWithoutAnswer(Object request);
  abstract void show(String text);

  interface Assistant {
    String chat(String message);
    dev.langchain4j.service.TokenStream stream(String message);
  }

  interface Checkouts { Path of(String user); }

  interface Dialog { boolean confirm(String text); }

  interface Exports {
    String start(Object arguments);
    void cancel(String id);
    Optional<ToolResult> result(String id);
  }

  record Login(ExtensionContext session) {}

  interface Page { void addCard(JobRef job, String text); }

  interface Redis {
    InboxStore openStore(String name);
    void pauseHeartbeat(InboxStore host, boolean paused);
  }

  interface Slack { void post(String channel, String text, String id); }

  interface Shop {
    void cancel(String order);
    void sendNewsTo(String order, String url);
  }

  interface Warehouse { String report(String user, String quarter); }
}
