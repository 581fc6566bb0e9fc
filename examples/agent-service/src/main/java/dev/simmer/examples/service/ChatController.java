package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatLedger;
import dev.simmer.boot.Conversations;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.socket.server.support.OriginHandshakeInterceptor;
import org.springframework.web.socket.server.support.WebSocketHttpRequestHandler;

/**
 * What the page calls. An id is looked up among the signed-in user's conversations, and no others.
 */
@RestController
@RequestMapping("/api")
final class ChatController {
  record Me(String user, boolean operator, String model, boolean scripted, boolean sandboxed) {}

  private final Conversations conversations;
  private final Logins logins;
  private final ChatModel model;
  private final boolean sandboxed;

  ChatController(
      Conversations conversations,
      Logins logins,
      ChatModel model,
      @Value("${simmer.sandbox.enabled:true}") boolean sandboxed) {
    this.conversations = conversations;
    this.logins = logins;
    this.model = model;
    this.sandboxed = sandboxed;
  }

  @GetMapping("/me")
  Me me(Authentication user) {
    String name = String.valueOf(model.getOptions().getModel());
    return new Me(
        user.getName(), Users.isOperator(user), name, model instanceof ScriptedModel, sandboxed);
  }

  @GetMapping("/chats")
  List<Conversations.Summary> list(Principal user) {
    return conversations.list(user.getName());
  }

  @GetMapping("/chats/{id}/events")
  void events(
      Principal user,
      @PathVariable String id,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    var socket =
        new WebSocketHttpRequestHandler(new PageSocket(chat(user, id), logins.checkOf(request)));
    // A browser lets any site open a WebSocket, and this admits only the service's own page.
    socket.setHandshakeInterceptors(List.of(new OriginHandshakeInterceptor()));
    socket.handleRequest(request, response);
  }

  @GetMapping("/chats/{id}/ledger")
  ChatLedger ledger(Principal user, @PathVariable String id) {
    return chat(user, id).ledger();
  }

  /** The reply comes as events, and so does a failure. The same key again sends nothing. */
  @PostMapping("/chats/{id}/messages")
  void send(
      Principal user,
      @PathVariable String id,
      @RequestParam String key,
      @RequestBody String message) {
    var unused = chat(user, id).send(message, key);
  }

  @PostMapping("/chats/{id}/stop")
  boolean stop(Principal user, @PathVariable String id) {
    return chat(user, id).cancelTurn();
  }

  @PostMapping("/chats/{id}/retry")
  boolean retry(Principal user, @PathVariable String id) {
    return chat(user, id).retry();
  }

  @PostMapping("/chats/{id}/delete")
  void delete(Principal user, @PathVariable String id) {
    chat(user, id).delete();
  }

  @PostMapping("/chats/{id}/jobs/{jobId}/{action}")
  void act(
      Principal user,
      @PathVariable String id,
      @PathVariable String jobId,
      @PathVariable String action) {
    JobActions.perform(chat(user, id).job(jobId), action, user.getName());
  }

  private Chat chat(Principal user, String id) {
    return conversations.get(user.getName(), id);
  }
}
