package dev.simmer.examples.service;

import dev.simmer.host.JobView;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** What the buttons of a job do. */
final class JobActions {
  private JobActions() {}

  static void perform(Optional<JobView> job, String action, String person) {
    if (job.filter(found -> perform(found, action, person)).isEmpty()) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "That job no longer waits for this.");
    }
  }

  private static boolean perform(JobView job, String action, String person) {
    if (action.equals("approve") && job.approval().filter(a -> !a.mayApprove(person)).isPresent()) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "Someone else must approve this.");
    }
    return switch (action) {
      case "stop" -> job.stop(person);
      case "background" -> job.handOff(person);
      case "approve" -> job.approval().filter(asked -> asked.approve(person)).isPresent();
      case "refuse" -> job.approval().filter(asked -> asked.refuse(person, "")).isPresent();
      default -> throw new ResponseStatusException(HttpStatus.NOT_FOUND);
    };
  }
}
