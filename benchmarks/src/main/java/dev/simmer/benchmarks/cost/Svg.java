package dev.simmer.benchmarks.cost;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/**
 * A picture with a title and a background of its own. Its colours follow the system's theme, which
 * may differ from the theme of the page around it.
 */
final class Svg {
  private final StringBuilder text = new StringBuilder();

  Svg(String title, int width, int height) {
    add(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        role="img" font-family="Helvetica, Arial, sans-serif" font-size="14">
        <title>%3$s</title>
        <style>
        .page { fill: #ffffff } text { fill: #1f2328 } line, polyline { stroke: #1f2328 }
        .bar { fill: #9aa4af } .ours { fill: #c2410c; font-weight: bold }
        .peer { fill: #1d4ed8; font-weight: bold }
        @media (prefers-color-scheme: dark) {
          .page { fill: #0d1117 } text { fill: #e6edf3 } line, polyline { stroke: #e6edf3 }
          .bar { fill: #6e7681 } .ours { fill: #fb923c } .peer { fill: #60a5fa }
        }
        </style>
        <rect class="page" width="%1$d" height="%2$d" rx="8"/>
        <text x="16" y="27" font-size="16" font-weight="bold">%3$s</text>""",
        width, height, title);
  }

  @FormatMethod
  void add(String format, Object... values) {
    text.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  String finish() {
    return text + "</svg>\n";
  }
}
