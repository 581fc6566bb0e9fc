package dev.simmer.boot.autoconfigure;

import dev.simmer.boot.Wait;
import dev.simmer.host.Jobs;
import dev.simmer.host.inbox.JobQuery;
import dev.simmer.host.inbox.JobRef;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/**
 * Lists and stops the waits of all users on all instances. It shows users' commands, so exposing
 * every endpoint does not turn it on: that takes {@code management.endpoint.waits.access}.
 */
@Endpoint(id = "waits", defaultAccess = Access.NONE)
class WaitsEndpoint {
  private static final int PAGE_SIZE = 100;

  /**
   * The latest waits, in the order in which they were stored.
   *
   * @param before what to pass to get the page of older ones; null if there are none
   */
  record Page(List<Wait> waits, @Nullable String before) implements OperationResponseBody {}

  record Stop(boolean stopped) implements OperationResponseBody {}

  private final Jobs jobs;

  WaitsEndpoint(Jobs jobs) {
    this.jobs = jobs;
  }

  @ReadOperation
  Page waits(@Nullable String user, @Nullable String before) {
    JobQuery query = JobQuery.latest(PAGE_SIZE).unended();
    query = user == null ? query : query.ofUser(user);
    query = before == null ? query : query.olderThan(jobNamed(before));
    List<Wait> waits = jobs.find(query).stream().map(Wait::of).toList();
    return new Page(waits, waits.size() < PAGE_SIZE ? null : nameOf(waits.get(0)));
  }

  @DeleteOperation
  Stop stop(@Selector String sessionId, @Selector String jobId, SecurityContext security) {
    Principal operator = security.getPrincipal();
    return new Stop(
        jobs.stop(
            new JobRef(sessionId, jobId), operator == null ? "an operator" : operator.getName()));
  }

  private static String nameOf(Wait wait) {
    return wait.sessionId() + "/" + wait.jobId();
  }

  private static JobRef jobNamed(String name) {
    int slash = name.lastIndexOf('/');
    if (slash < 0) {
      String problem = "before must be a session's id, a slash and a job's id";
      throw new InvalidEndpointRequestException(problem, problem);
    }
    return new JobRef(name.substring(0, slash), name.substring(slash + 1));
  }
}
