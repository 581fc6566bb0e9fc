package dev.simmer.cli;

import dev.simmer.host.JobView;
import dev.simmer.host.Jobs;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRef;
import dev.simmer.host.inbox.JobState;
import dev.simmer.sdk.JobStatus;
import dev.simmer.store.JdbcStore;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "jobs",
    description = {
      "Lists the jobs of stored sessions, on any host, or prints one's output.",
      "The session may be in use, and its events stay for the agent."
    },
    footer = "%nTry: simmer jobs --session build bash_1")
final class JobsCommand implements Runnable {
  /** This is far more than a model gets, but less than a log may hold. */
  private static final int MAX_OUTPUT_CHARS = 1_000_000;

  /** Each row holds a final output, so a large store is read a few rows at a time. */
  private static final int PAGE = 50;

  private final Console console;

  @Parameters(arity = "0..1", paramLabel = "ID", description = "The job whose output to print.")
  private @Nullable String id;

  @Option(
      names = {"-f", "--follow"},
      description = "Prints the job's output as it comes, until the job ends.")
  private boolean follow;

  @Option(names = "--stop", description = "Stops the job, and tells its model who did.")
  private boolean stop;

  @Mixin private final StoreOptions options = new StoreOptions();

  JobsCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    if (id == null && (follow || stop)) {
      throw new UsageException("--follow and --stop need a job's id; simmer jobs lists them.");
    }
    try (JdbcStore store = options.builder(console).existingOnly().open()) {
      if (store.sessions().isEmpty() && !store.applications().isEmpty()) {
        console.tell("Give --application with one of these: " + store.applications() + ".");
      }
      if (id == null) {
        list(store);
      } else {
        act(theOnly(store, id));
      }
    }
  }

  private void list(JdbcStore store) {
    Table table = new Table("SESSION", "JOB", "STATUS", "EXIT", "STARTED", "WHAT");
    for (String session : sessions(store)) {
      Deque<String[]> rows = new ArrayDeque<>();
      JobQuery query = JobQuery.latest(PAGE).inSession(session);
      List<JobView> page = Jobs.of(store).find(query);
      while (!page.isEmpty()) {
        for (int i = page.size() - 1; i >= 0; i--) {
          rows.addFirst(cells(page.get(i)));
        }
        page = Jobs.of(store).find(query.olderThan(page.get(0).ref()));
      }
      rows.forEach(table::add);
    }
    console.print(table.toString());
  }

  private void act(JobView job) {
    if (stop && !job.stop(System.getProperty("user.name"))) {
      throw new UsageException(job.id() + " has already ended.");
    } else if (follow) {
      job.follow(this::printPiece).join();
    } else if (stop) {
      console.print(job.id() + " has been told to stop.");
    } else {
      String output = job.output(MAX_OUTPUT_CHARS);
      console.print(output.isEmpty() ? "(no output)" : output);
    }
  }

  private void printPiece(String text) {
    console.out().print(text);
    console.out().flush();
  }

  private List<String> sessions(JdbcStore store) {
    List<String> known = store.sessions();
    String named = options.namedSession().orElse(null);
    if (named != null && !known.contains(named)) {
      throw new UsageException("The store has no session " + named + ". It has: " + known);
    }
    return named == null ? known : List.of(named);
  }

  private JobView theOnly(JdbcStore store, String wanted) {
    List<JobView> found =
        sessions(store).stream()
            .flatMap(session -> lookUp(Jobs.of(store), session, wanted).stream())
            .limit(2)
            .toList();
    if (found.isEmpty()) {
      throw new UsageException("There is no stored job " + wanted + "; simmer jobs lists them.");
    } else if (found.size() > 1) {
      throw new UsageException("Several sessions have a job " + wanted + "; give --session.");
    }
    return found.get(0);
  }

  private static Optional<JobView> lookUp(Jobs jobs, String session, String typed) {
    return jobs.get(new JobRef(session, typed))
        .or(() -> jobs.get(new JobRef(session, typed.toLowerCase(Locale.ROOT))));
  }

  private static String[] cells(JobView job) {
    return new String[] {
      job.ref().sessionId(),
      job.id(),
      status(job),
      Objects.toString(Json.orNull(job.exitCode()), "-"),
      job.startedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
      job.label()
    };
  }

  private static String status(JobView job) {
    boolean waits = job.status() == JobStatus.RUNNING && job.state() != JobState.RUNNING;
    return waits ? job.state().name().toLowerCase(Locale.ROOT) : job.status().toString();
  }
}
