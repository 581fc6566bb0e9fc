package dev.simmer.langchain4j;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.langchain4j.exception.LangChain4jException;
import dev.langchain4j.internal.CurrentInvocation;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The threads on which the dialogue waits for a model, when its caller must not be blocked. */
final class Background {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("simmer-reply-%d").build());

  private Background() {}

  /** Starts {@code work}. The model's listeners see the caller's invocation. */
  static Future<?> start(Runnable work, Consumer<Throwable> onFailure) {
    UUID invocation = CurrentInvocation.invocationId();
    return THREADS.submit(
        () -> {
          try {
            CurrentInvocation.runWithIdOrWithout(invocation, work);
          } catch (RuntimeException | Error e) {
            onFailure.accept(e);
          }
        });
  }

  /**
   * Completes {@code result} with what {@code work} returns, and interrupts the work if the result
   * is cancelled.
   */
  static <T> void complete(CompletableFuture<T> result, Supplier<T> work) {
    Future<?> task = start(() -> result.complete(work.get()), result::completeExceptionally);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              if (result.isCancelled()) {
                task.cancel(true);
              }
            });
  }

  /** Waits for a client's answer, and throws what the client threw. */
  static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      answer.cancel(true);
      Thread.currentThread().interrupt();
      throw new CancellationException("the request was interrupted");
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfUnchecked(cause);
      throw new LangChain4jException(cause);
    }
  }
}
