package dev.simmer.benchmarks.cost;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws the results as bars, one panel to a workload, on one scale from zero. */
final class Chart {
  private static final int LABELS = 280;
  private static final int PANEL = 196;
  private static final int TOP = 72;
  private static final int ROW = 27;
  private static final int BAR = 17;
  private static final double PIXELS_PER_OPTIMUM = 48;

  /**
   * A longer bar is cut off here and drawn with a break. At full scale, polling's bar would make
   * the others too short to compare.
   */
  private static final double LONGEST = 3.1;

  /** Costs that differ by less than this share are called a tie. */
  private static final double TIE = 0.03;

  private static final int VERDICT_ROW = 21;

  private record Contest(String title, Policy ours, Policy theirs) {}

  private static final List<Contest> CONTESTS =
      List.of(
          new Contest("Simmer against pi", Policy.SIMMER, Policy.PEER),
          new Contest("Simmer against blocking", Policy.SIMMER, Policy.BLOCK),
          new Contest("If it ran before, against pi", Policy.SIMMER_FORESEEN, Policy.PEER),
          new Contest("If it ran before, against blocking", Policy.SIMMER_FORESEEN, Policy.BLOCK));

  private final Svg svg;

  private Chart(int panels, int height) {
    svg =
        new Svg(
            "Cost of waiting, as a multiple of the optimum (simulated; lower is better)",
            LABELS + PANEL * panels,
            height);
  }

  static String draw(Table<Policy, Workload, Estimate> results) {
    int bottom = TOP + ROW * results.rowKeySet().size();
    Chart chart =
        new Chart(results.columnKeySet().size(), bottom + 40 + VERDICT_ROW * CONTESTS.size());
    results.rowKeySet().forEach(chart::label);
    int left = LABELS;
    for (Workload workload : results.columnKeySet()) {
      chart.panel(workload, results.column(workload), left, bottom);
      left += PANEL;
    }
    int baseline = bottom + 44;
    for (Contest contest : CONTESTS) {
      chart.verdicts(contest, results, baseline);
      baseline += VERDICT_ROW;
    }
    return chart.svg.finish();
  }

  private void label(Policy policy) {
    svg.add(
        "<text class=\"%s\" x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
        styleOf(policy, ""), LABELS - 10, top(policy) + 13, policy.title);
  }

  private void panel(Workload workload, Map<Policy, Estimate> estimates, int left, int bottom) {
    svg.add(
        "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>", left, TOP - 12, workload.title);
    estimates.forEach((policy, estimate) -> bar(policy, estimate.multiple(), left));
    double optimum = left + PIXELS_PER_OPTIMUM;
    svg.add(
        "<line x1=\"%1$.0f\" x2=\"%1$.0f\" y1=\"%2$d\" y2=\"%3$d\" stroke-dasharray=\"3\"/>",
        optimum, TOP - 4, bottom);
    svg.add(
        "<text x=\"%.0f\" y=\"%d\" font-size=\"12\" text-anchor=\"middle\">optimum</text>",
        optimum, bottom + 15);
  }

  private void bar(Policy policy, double multiple, int left) {
    int top = top(policy);
    double length = Math.min(multiple, LONGEST) * PIXELS_PER_OPTIMUM;
    svg.add(
        "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>",
        styleOf(policy, "bar"), left, top, length, BAR);
    if (multiple > LONGEST) {
      svg.add(
          "<path class=\"page\" d=\"M%.0f %dh6l-8 %dh-6z\"/>",
          left + length - 22, top - 1, BAR + 2);
    }
    svg.add(
        "<text class=\"%s\" x=\"%.0f\" y=\"%d\">%s</text>",
        styleOf(policy, ""),
        left + length + 6,
        top + 13,
        String.format(
            Locale.ROOT, multiple < 10 ? "%.2f" : multiple < 100 ? "%.1f" : "%.0f", multiple));
  }

  private void verdicts(Contest contest, Table<Policy, Workload, Estimate> results, int baseline) {
    svg.add(
        "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
        LABELS - 10, baseline, contest.title());
    int left = LABELS;
    for (Map<Policy, Estimate> panel : results.columnMap().values()) {
      double ratio =
          requireNonNull(panel.get(contest.ours())).multiple()
              / requireNonNull(panel.get(contest.theirs())).multiple();
      String verdict = Math.abs(ratio - 1) < TIE ? "ties" : ratio < 1 ? "wins" : "loses";
      svg.add("<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>", left, baseline, verdict);
      left += PANEL;
    }
  }

  private static String styleOf(Policy policy, String otherwise) {
    if (policy == Policy.PEER) {
      return "peer";
    }
    return policy.isSimmer() ? "ours" : otherwise;
  }

  @SuppressWarnings("EnumOrdinal") // Rows stand in the order of declaration.
  private static int top(Policy policy) {
    return TOP + ROW * policy.ordinal();
  }
}
