package dev.simmer.langchain4j;

import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.PartialToolCall;
import dev.langchain4j.model.chat.response.RawStreamingEvent;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.concurrent.SubmissionPublisher;

/** Turns a handler's calls into the events of a reactive stream, which wait until asked for. */
final class PublishingHandler implements StreamingChatResponseHandler {
  private final SubmissionPublisher<ChatModelStreamingEvent> events =
      new SubmissionPublisher<>(Runnable::run, Integer.MAX_VALUE);

  PublishingHandler(Subscriber<? super ChatModelStreamingEvent> subscriber, Runnable onCancel) {
    events.subscribe(new Forwarder(subscriber, onCancel));
  }

  @Override
  public void onPartialResponse(String part) {
    events.submit(new PartialResponse(part));
  }

  @Override
  public void onPartialThinking(PartialThinking part) {
    events.submit(part);
  }

  @Override
  public void onPartialToolCall(PartialToolCall part) {
    events.submit(part);
  }

  @Override
  public void onCompleteToolCall(CompleteToolCall call) {
    events.submit(call);
  }

  @Override
  public void onUnmappedRawEvent(Object event) {
    events.submit(RawStreamingEvent.of(event));
  }

  @Override
  public void onCompleteResponse(ChatResponse response) {
    events.submit(new CompleteResponse(response));
    events.close();
  }

  @Override
  public void onError(Throwable error) {
    events.closeExceptionally(error);
  }

  /** Passes everything on, and notices when the subscriber cancels. */
  private record Forwarder(
      Subscriber<? super ChatModelStreamingEvent> subscriber, Runnable onCancel)
      implements Subscriber<ChatModelStreamingEvent> {
    @Override
    public void onSubscribe(Subscription subscription) {
      subscriber.onSubscribe(
          new Subscription() {
            @Override
            public void request(long count) {
              subscription.request(count);
            }

            @Override
            public void cancel() {
              subscription.cancel();
              onCancel.run();
            }
          });
    }

    @Override
    public void onNext(ChatModelStreamingEvent event) {
      subscriber.onNext(event);
    }

    @Override
    public void onError(Throwable error) {
      subscriber.onError(error);
    }

    @Override
    public void onComplete() {
      subscriber.onComplete();
    }
  }
}
