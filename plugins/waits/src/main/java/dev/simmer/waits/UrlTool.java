package dev.simmer.waits;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.simmer.sdk.Job;
import dev.simmer.sdk.Param;
import dev.simmer.sdk.Progress;
import dev.simmer.sdk.Registry;
import dev.simmer.sdk.Timing;
import dev.simmer.sdk.ToolException;
import dev.simmer.sdk.ToolResult;
import dev.simmer.sdk.ToolSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code wait_for_url} tool, which asks a URL again and again, and is parked in between. */
record UrlTool(AllowedHosts hosts) {
  private static final String NAME = "wait_for_url";
  private static final int DEFAULT_PAUSE_SECONDS = 15;
  private static final int DEFAULT_TIMEOUT_SECONDS = 3600;
  private static final int SHOWN_CHARS = 2000;

  record Arguments(
      String url,
      @Param("Default: any 2xx") @Nullable Integer status,
      @Param("Text that the body must have") @Nullable String contains,
      @Param("Seconds between tries; default 15") @Nullable Integer every,
      @Param("Seconds until it gives up; default 3600") @Nullable Integer timeout) {
    Arguments {
      if ((every != null && every < 1) || (timeout != null && timeout < 1)) {
        throw new ToolException("every and timeout must be 1 or more.");
      } else if (status != null && (status < 200 || status > 599)) {
        throw new ToolException("status must be from 200 to 599.");
      }
    }

    static Arguments from(Map<String, String> saved) {
      return new Arguments(
          requireNonNull(saved.get("url")),
          Optional.ofNullable(saved.get("status")).map(Integer::valueOf).orElse(null),
          saved.get("contains"),
          Optional.ofNullable(saved.get("every")).map(Integer::valueOf).orElse(null),
          null);
    }

    Map<String, String> toSave() {
      Map<String, String> saved = new HashMap<>(Map.of("url", url));
      Optional.ofNullable(status).ifPresent(code -> saved.put("status", code.toString()));
      Optional.ofNullable(contains).ifPresent(text -> saved.put("contains", text));
      Optional.ofNullable(every).ifPresent(seconds -> saved.put("every", seconds.toString()));
      return saved;
    }

    boolean isMetBy(Page page) {
      return (status == null ? page.status() / 100 == 2 : page.status() == status)
          && (contains == null || page.body().contains(contains));
    }
  }

  void addTo(Registry registry) {
    String description =
        "Waits until a GET of the URL answers as expected. Hosts: "
            + String.join(", ", hosts.entries());
    registry.addTool(
        ToolSpec.builder(NAME, description, Arguments.class)
            .timing(UrlTool::timing)
            .traits(ToolSpec.Trait.READ_ONLY)
            .build(),
        this::start);
    registry.addResumer(NAME, (saved, job) -> look(Arguments.from(saved), job));
  }

  private static Timing timing(Arguments wanted) {
    return Timing.standard()
        .killAfter(
            Duration.ofSeconds(requireNonNullElse(wanted.timeout(), DEFAULT_TIMEOUT_SECONDS)));
  }

  private ToolResult start(Arguments wanted, Job job) {
    job.describe(hosts.check(wanted.url()).toString());
    Map<String, String> saved = wanted.toSave();
    if (saved.values().stream().anyMatch(text -> !job.context().mask(text).equals(text))) {
      throw new ToolException("The arguments hold a secret, and a wait is stored as it is.");
    }
    job.checkpoint(saved);
    return look(wanted, job);
  }

  private ToolResult look(Arguments wanted, Job job) {
    if (job.isStopping()) {
      return ToolResult.of(lastAnswer(job));
    }
    String answer;
    try {
      Page page = Page.fetch(hosts.check(wanted.url()), hosts, job);
      answer = "It answered " + page.status();
      if (wanted.isMetBy(page)) {
        // The body is masked before it is cut, since half of a secret would not be found.
        String body = job.context().mask(page.body());
        String start = body.length() <= SHOWN_CHARS ? body : body.substring(0, SHOWN_CHARS) + "…";
        return ToolResult.of((answer + ".\n" + start).strip())
            .withDetail("httpStatus", page.status());
      }
    } catch (IOException e) {
      answer = "It did not answer: " + e.getMessage();
    }
    job.progress(Progress.of(0).withMessage(answer));
    return job.parkFor(
        Duration.ofSeconds(requireNonNullElse(wanted.every(), DEFAULT_PAUSE_SECONDS)));
  }

  private static String lastAnswer(Job job) {
    return job.context().job(job.id()).progress().map(last -> last.message() + ".").orElse("");
  }
}
