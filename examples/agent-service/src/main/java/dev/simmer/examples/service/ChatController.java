package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatLedger;
import dev.simmer.boot.Conversations;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;

/**
 * What the page calls. An id is looked up among the signed-in user's conversations, and no others.
 */
@RestController
@RequestMapping("/api")
final class ChatController {
  record Me(String user, String model, boolean scripted, boolean sandboxed) {}

  private final Conversations conversations;
  private final ChatModel model;
  private final boolean sandboxed;

  ChatController(
      Conversations conversations,
      ChatModel model,
      @Value("${simmer.sandbox.enabled:true}") boolean sandboxed) {
    this.conversations = conversations;
    this.model = model;
    this.sandboxed = sandboxed;
  }

  @GetMapping("/me")
  Me me(Principal user) {
    String name = String.valueOf(model.getOptions().getModel());
    return new Me(user.getName(), name, model instanceof ScriptedModel, sandboxed);
  }

  @GetMapping("/chats")
  List<Conversations.Summary> list(Principal user) {
    return conversations.list(user.getName());
  }

  @GetMapping(path = "/chats/{id}/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
  Flux<ServerSentEvent<Object>> events(Principal user, @PathVariable("id") String id) {
    return PageStream.of(chat(user, id));
  }

  @GetMapping("/chats/{id}/ledger")
  ChatLedger ledger(Principal user, @PathVariable("id") String id) {
    return chat(user, id).ledger();
  }

  /** The reply comes as events, and so does a failure. */
  @PostMapping("/chats/{id}/messages")
  void send(Principal user, @PathVariable("id") String id, @RequestBody String message) {
    var unused = chat(user, id).send(message);
  }

  @PostMapping("/chats/{id}/jobs/{job}/{action}")
  void act(
      Principal user,
      @PathVariable("id") String id,
      @PathVariable("job") String job,
      @PathVariable("action") String action) {
    Chat chat = chat(user, id);
    boolean done =
        switch (action) {
          case "stop" -> chat.stop(job);
          case "background" -> chat.background(job);
          case "approve" -> chat.approve(job);
          case "refuse" -> chat.refuse(job, "");
          default -> throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        };
    if (!done) {
      throw new ResponseStatusException(
          HttpStatus.CONFLICT, "The job has moved on, or is not running here.");
    }
  }

  @ExceptionHandler
  ProblemDetail invalid(IllegalArgumentException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
  }

  @ExceptionHandler
  ProblemDetail busy(RejectedExecutionException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, e.getMessage());
  }

  private Chat chat(Principal user, String id) {
    return conversations.get(user.getName(), id);
  }
}
