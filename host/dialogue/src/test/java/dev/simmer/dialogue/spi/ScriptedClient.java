package dev.simmer.dialogue.spi;

import dev.simmer.host.Usage;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A client that fails as it is told to, and otherwise agrees. */
final class ScriptedClient implements Client<String> {
  final List<Request<String>> requests = new CopyOnWriteArrayList<>();
  final Queue<Failure> failures = new ArrayDeque<>();
  String summary = "The gist.";

  private static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final transient Failure failure;

    Refusal(Failure failure) {
      this.failure = failure;
    }
  }

  void failWith(int status, String message) {
    failures.add(new Failure(status, message, ""));
  }

  Request<String> last() {
    return requests.get(requests.size() - 1);
  }

  List<String> lastTexts() {
    return last().entries().stream().map(Entry::text).toList();
  }

  @Override
  public Provider provider() {
    return Provider.ANTHROPIC;
  }

  @Override
  public List<String> tools() {
    return List.of("build", "odd");
  }

  @Override
  public Response<String> send(Request<String> request) {
    requests.add(request);
    if (!failures.isEmpty()) {
      throw new Refusal(failures.remove());
    }
    String text = request.purpose() == Purpose.SUMMARY ? summary : "Yes.";
    Usage usage = Usage.of(0, 1).withCache(Texts.tokens(request.entries()), 0);
    return new Response<>(Entry.reply(text, List.of(), false, "", text), "end_turn", usage);
  }

  @Override
  public Optional<Failure> failureOf(Throwable thrown) {
    return thrown instanceof Refusal refusal ? Optional.of(refusal.failure) : Optional.empty();
  }
}
