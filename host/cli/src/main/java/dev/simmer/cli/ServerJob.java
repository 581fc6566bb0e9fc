package dev.simmer.cli;

import dev.simmer.cli.servers.ListedJob;
import dev.simmer.cli.servers.RunningServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A job of one of the user's running servers. */
record ServerJob(RunningServer server, ListedJob job) {
  /** Returns every job. A server that does not answer is named, and does not hide the others. */
  static List<ServerJob> all(Console console) throws IOException {
    List<ServerJob> jobs = new ArrayList<>();
    for (RunningServer server : Installation.sockets().servers()) {
      try {
        server.jobs().forEach(job -> jobs.add(new ServerJob(server, job)));
      } catch (IOException e) {
        console.tell("The jobs of server " + server.id() + " are left out: " + e.getMessage());
      }
    }
    return jobs;
  }

  /** Finds a job by its name, or by its id alone if only one job has that, or only one live one. */
  static ServerJob find(String name, Console console) throws IOException {
    List<ServerJob> named =
        all(console).stream()
            .filter(
                each -> each.name().equalsIgnoreCase(name) || each.job.id().equalsIgnoreCase(name))
            .toList();
    List<ServerJob> alive = named.stream().filter(each -> each.job.alive()).toList();
    List<ServerJob> found = alive.isEmpty() ? named : alive;
    if (found.isEmpty()) {
      throw new UsageException(
          "No running server has a job " + name + ". simmer ps --all lists them.");
    } else if (found.size() > 1) {
      throw new UsageException(
          "Several servers have a job "
              + name
              + ". Name one of "
              + found.stream().map(ServerJob::name).toList()
              + ".");
    }
    return found.get(0);
  }

  String name() {
    return server.id() + "/" + job.id();
  }
}
