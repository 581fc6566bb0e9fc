package dev.simmer.boot.internal;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The MCP endpoint.
 *
 * @param enabled Whether signed-in users may call the tools over MCP. It needs the dependency
 *     dev.simmer:simmer-mcp.
 * @param path Path of the endpoint.
 * @param origins Origins of the web pages that may call the endpoint.
 * @param callLimit Longest time for which a call blocks. By default 50s, or less if a client needs.
 * @param sessions Most sessions of one user on one instance.
 * @param calls Most open calls of one user on one instance. Each takes a thread of the web server.
 * @param requestsPerSecond Most requests of one user to one instance in a second.
 */
@ConfigurationProperties(prefix = "simmer.mcp", ignoreUnknownFields = false)
public record McpProperties(
    @DefaultValue("false") boolean enabled,
    @DefaultValue("/mcp") String path,
    @DefaultValue List<String> origins,
    @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration callLimit,
    @DefaultValue("20") int sessions,
    @DefaultValue("10") int calls,
    @DefaultValue("50") int requestsPerSecond) {
  public McpProperties {
    checkArgument(path.matches("(/[\\w.~-]+)+"), "path must be like /mcp, not \"%s\"", path);
  }
}
