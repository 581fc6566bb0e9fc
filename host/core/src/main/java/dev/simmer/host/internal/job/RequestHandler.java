package dev.simmer.host.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.simmer.host.inbox.JobRequest;
import dev.simmer.host.inbox.JobRequest.Kind;
import dev.simmer.host.inbox.JobState;
import dev.simmer.host.internal.toolbox.ContextLoader;
import dev.simmer.sdk.JobControl;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what the requests in a job's row ask, once each. */
public final class RequestHandler {
  private static final Logger LOG = LoggerFactory.getLogger(RequestHandler.class);

  private final TrackedJob job;
  private final Map<String, Kind> handled = new ConcurrentHashMap<>();
  private final CompletableFuture<String> callbackBody = new CompletableFuture<>();
  private final AtomicBoolean callbackTaken = new AtomicBoolean();

  RequestHandler(TrackedJob job) {
    this.job = job;
  }

  /** Takes up the requests that came before this host had the job. */
  public void inherit(List<JobRequest> requests) {
    // The earlier host may have typed these already.
    requests.stream()
        .filter(request -> request.kind() == Kind.INPUT || request.kind() == Kind.RESIZE)
        .forEach(request -> handled.put(request.id(), request.kind()));
    requests.forEach(this::handle);
  }

  /** Takes up what is new in the row's requests, and forgets any that a failover has lost. */
  void handleAll(List<JobRequest> requests) {
    Set<String> listed = requests.stream().map(JobRequest::id).collect(Collectors.toSet());
    if (handled.keySet().retainAll(listed)) {
      // The row still counts the lost requests, and so would pass over as many new ones.
      job.row().changed();
    }
    requests.forEach(this::handle);
  }

  void handle(JobRequest request) {
    if (handled.putIfAbsent(request.id(), request.kind()) != null) {
      return;
    }
    switch (request.kind()) {
      case APPROVE, REFUSE ->
          job.phase()
              .openQuestion()
              .ifPresent(question -> question.answer().complete(Question.Answer.of(request)));
      case STOP -> job.stopFor(request.by());
      case HAND_OFF -> job.wantHandOff(request.by());
      case COMPLETE -> callbackBody.complete(request.text());
      case INPUT, RESIZE -> job.control().ifPresent(control -> steer(control, request));
    }
  }

  /** Completes when a callback has come that the job's tool has not yet been given. */
  public CompletableFuture<?> newCallback() {
    return callbackTaken.get() ? new CompletableFuture<>() : callbackBody;
  }

  /** Returns the callback's body the first time that it is asked for after it has come. */
  public Optional<String> takeCallback() {
    return callbackBody.isDone() && !callbackTaken.getAndSet(true)
        ? Optional.of(callbackBody.join())
        : Optional.empty();
  }

  /** Counts the requests that would need nothing of the next host, should this one go now. */
  int countSpent(JobState state) {
    return (int)
        handled.values().stream()
            .filter(
                kind ->
                    switch (kind) {
                      case APPROVE, REFUSE -> state != JobState.AWAITING_APPROVAL;
                      case COMPLETE ->
                          callbackTaken.get() && job.resumePoint().checkpoint().isPresent();
                      case STOP -> false;
                      case HAND_OFF, INPUT, RESIZE -> true;
                    })
            .count();
  }

  private void steer(JobControl control, JobRequest request) {
    try {
      ContextLoader.call(
          control,
          () -> {
            if (request.kind() == Kind.INPUT) {
              return control.write(request.text().getBytes(UTF_8));
            }
            List<String> size = Splitter.on(' ').splitToList(request.text());
            control.resize(Integer.parseInt(size.get(0)), Integer.parseInt(size.get(1)));
            return 0;
          });
    } catch (IOException | RuntimeException e) {
      LOG.warn("{} could not take what another host sent it: {}", job.id(), e.toString());
    }
  }
}
