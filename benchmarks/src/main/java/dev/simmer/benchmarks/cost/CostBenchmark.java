package dev.simmer.benchmarks.cost;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** {@code benchmarks/run cost}: every policy on every workload. */
public final class CostBenchmark {
  private static final int STEPS = 3200;

  /** Polling is simulated on fewer long steps, because one step can take up to 2,880 calls. */
  private static final int POLLED_STEPS = 480;

  private CostBenchmark() {}

  /** Prints the results, as JSON if asked, and redraws the chart in the checkout. */
  public static void main(String[] args) throws IOException, InterruptedException {
    boolean json = Options.wantsJson("cost", args);
    ImmutableTable.Builder<Policy, Workload, Estimate> builder = ImmutableTable.builder();
    for (Policy policy : Policy.values()) {
      System.err.println("simulating: " + policy.title);
      for (Workload workload : Workload.values()) {
        int steps = policy == Policy.POLL && workload != Workload.TYPICAL ? POLLED_STEPS : STEPS;
        builder.put(policy, workload, Estimate.of(policy, workload, steps));
      }
    }
    Table<Policy, Workload, Estimate> results = builder.buildOrThrow();
    System.out.println(json ? json(results) : table(results));
    Files.writeString(
        Path.of(System.getProperty("simmer.root"), "docs", "cost.svg"), Chart.draw(results));
  }

  static String json(Table<Policy, Workload, Estimate> results) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (Workload workload : results.columnKeySet()) {
      ObjectNode multiples = json.putObject(workload.key());
      results
          .column(workload)
          .forEach(
              (policy, each) -> multiples.put(policy.key, Math.round(each.multiple() * 1e4) / 1e4));
    }
    return json.toString();
  }

  private static String table(Table<Policy, Workload, Estimate> results) {
    StringBuilder table = new StringBuilder("%-36s".formatted("Optimum = 1 (standard error)"));
    results.columnKeySet().forEach(workload -> table.append("%18s".formatted(workload.key())));
    for (Policy policy : results.rowKeySet()) {
      table.append("%n%-36s".formatted(policy.title));
      for (Estimate each : results.row(policy).values()) {
        table.append(
            String.format(Locale.ROOT, "%10.3f (%.3f)", each.multiple(), each.standardError()));
      }
    }
    return table.toString();
  }
}
