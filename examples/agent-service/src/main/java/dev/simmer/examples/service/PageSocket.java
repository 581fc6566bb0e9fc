package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.TextWebSocketHandler;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.json.JsonMapper;

/**
 * Sends one conversation to one page, until either ends or the user signs out. It is a WebSocket,
 * because six tabs with an event stream each would take all of a browser's HTTP/1.1 connections.
 */
final class PageSocket extends TextWebSocketHandler {
  private static final Logger LOG = LoggerFactory.getLogger(PageSocket.class);
  private static final Flux<Long> EVERY_SECOND =
      Flux.interval(Duration.ofSeconds(1), Schedulers.boundedElastic());

  private final Chat chat;
  private final BooleanSupplier signedIn;
  private final Disposable.Swap subscription = Disposables.swap();

  PageSocket(Chat chat, BooleanSupplier signedIn) {
    this.chat = chat;
    this.signedIn = signedIn;
  }

  @Override
  public void afterConnectionEstablished(WebSocketSession page) {
    subscription.update(
        PageStream.of(chat)
            .takeUntilOther(EVERY_SECOND.filter(tick -> !signedIn.getAsBoolean()))
            .publishOn(Schedulers.boundedElastic())
            .takeWhile(event -> signedIn.getAsBoolean())
            .doOnNext(event -> send(page, JsonMapper.shared().writeValueAsString(event)))
            .doFinally(signal -> close(page))
            .subscribe(event -> {}, failure -> LOG.debug("A page's stream failed", failure)));
  }

  @Override
  public void afterConnectionClosed(WebSocketSession page, CloseStatus status) {
    subscription.dispose();
  }

  private static void send(WebSocketSession page, String json) {
    try {
      page.sendMessage(new TextMessage(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void close(WebSocketSession page) {
    try {
      page.close();
    } catch (IOException e) {
      LOG.debug("The page had gone already", e);
    }
  }
}
