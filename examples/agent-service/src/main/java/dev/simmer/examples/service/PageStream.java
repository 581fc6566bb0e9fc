package dev.simmer.examples.service;

import dev.simmer.boot.Chat;
import dev.simmer.boot.ChatEvent;
import dev.simmer.host.JobView;
import java.util.List;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Puts a conversation's events and the output of all its jobs into one stream. */
final class PageStream {
  /** A piece of a job's output. The first piece takes the place of all that came before. */
  record Output(String jobId, String text, boolean first) implements ChatEvent {}

  private PageStream() {}

  static Flux<ChatEvent> of(Chat chat) {
    return chat.events().publish(events -> Flux.merge(events, outputs(chat, events)));
  }

  /** Reads a job's output again when it ends, and when it moves to or from another instance. */
  private static Flux<Output> outputs(Chat chat, Flux<ChatEvent> events) {
    return events
        .ofType(ChatEvent.Job.class)
        .groupBy(ChatEvent.Job::jobId)
        .flatMap(
            changes ->
                changes
                    .distinctUntilChanged(PageStream::whereabouts)
                    .switchMap(
                        job ->
                            outputOf(chat, job)
                                .subscribeOn(Schedulers.boundedElastic())
                                .index((index, text) -> new Output(job.jobId(), text, index == 0))),
            Integer.MAX_VALUE);
  }

  private static List<Object> whereabouts(ChatEvent.Job job) {
    return List.of(job.startedAt(), job.status(), Optional.ofNullable(job.otherHost()));
  }

  /** The output of a job that has ended also has its result, or the reason why it did not run. */
  private static Flux<String> outputOf(Chat chat, ChatEvent.Job job) {
    return job.status().equals("running")
        ? chat.output(job.jobId())
        : Mono.fromSupplier(() -> chat.job(job.jobId()).map(JobView::output).orElse("")).flux();
  }
}
