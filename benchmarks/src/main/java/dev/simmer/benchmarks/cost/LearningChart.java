package dev.simmer.benchmarks.cost;

import static dev.simmer.benchmarks.cost.LearningBenchmark.JOBS_PER_POINT;

import java.util.List;
import java.util.Map;

/** Draws the cost after each change of workload as a line, in panels side by side. */
final class LearningChart {
  private static final int MARGIN = 30;
  private static final int PANEL = 440;
  private static final int POINT = 38;
  private static final int OPTIMUM = 250;
  private static final int PIXELS_PER_OPTIMUM = 130;

  private LearningChart() {}

  static String draw(Map<String, List<Double>> curves) {
    Svg svg =
        new Svg(
            "Cost after the workload changes, as a multiple of the optimum (simulated)",
            PANEL * curves.size(),
            OPTIMUM + 50);
    int left = MARGIN;
    for (Map.Entry<String, List<Double>> curve : curves.entrySet()) {
      panel(svg, curve.getKey(), curve.getValue(), left);
      left += PANEL;
    }
    return svg.finish();
  }

  private static void panel(Svg svg, String change, List<Double> curve, int left) {
    StringBuilder points = new StringBuilder();
    for (int i = 0; i < curve.size(); i++) {
      int x = left + POINT * i + POINT / 2;
      long y = OPTIMUM - Math.round(PIXELS_PER_OPTIMUM * (curve.get(i) - 1));
      points.append(x).append(',').append(y).append(' ');
      svg.add("<circle class=\"ours\" cx=\"%d\" cy=\"%d\" r=\"4\"/>", x, y);
      svg.add("<text x=\"%d\" y=\"%d\" font-size=\"12\">%.2f</text>", x - 4, y - 9, curve.get(i));
      svg.add(
          "<text x=\"%d\" y=\"%d\" font-size=\"12\" text-anchor=\"middle\">%d</text>",
          x + POINT / 2, OPTIMUM + 16, JOBS_PER_POINT * (i + 1));
    }
    svg.add("<polyline fill=\"none\" points=\"%s\"/>", points);
    svg.add(
        "<line x1=\"%d\" x2=\"%d\" y1=\"%3$d\" y2=\"%3$d\" stroke-dasharray=\"3\"/>",
        left, left + POINT * curve.size(), OPTIMUM);
    svg.add(
        "<text x=\"%d\" y=\"%d\">Jobs since the change from %s</text>", left, OPTIMUM + 38, change);
  }
}
