package io.warpfuse.it.bench;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** An SVG bar chart of warm times. */
final class Chart {
    record Bars(String name, double spark, double warpfuse, double floor) {}

    private static final List<String> SERIES = List.of("Spark", "Warpfuse", "Floor: no UDF");
    private static final List<String> COLOURS = List.of("#d1722a", "#2a7f62", "#a0a7b0");
    private static final int WIDTH = 760;
    private static final int LEFT = 120;
    private static final int LONGEST_BAR = 560;
    private static final int TOP = 56;
    private static final int BAR = 13;
    private static final int GROUP = 3 * BAR + 12;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String of(String title, List<Bars> groups) {
        Chart chart = new Chart();
        chart.add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\""
                        + " font-size=\"12\">",
                WIDTH, TOP + groups.size() * GROUP);
        chart.add("<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>");
        chart.text(10, 20, title);
        for (int series = 0; series < SERIES.size(); series++) {
            chart.bar(LEFT + series * 110, 32, BAR, series, SERIES.get(series));
        }
        double longest = groups.stream()
                .mapToDouble(bars -> Math.max(bars.floor(), Math.max(bars.spark(), bars.warpfuse())))
                .max()
                .orElse(1);
        for (int index = 0; index < groups.size(); index++) {
            chart.group(groups.get(index), TOP + index * GROUP, LONGEST_BAR / longest);
        }
        return chart.svg + "</svg>\n";
    }

    private void group(Bars bars, int top, double scale) {
        text(10, top + 2 * BAR - 3, bars.name());
        double[] seconds = {bars.spark(), bars.warpfuse(), bars.floor()};
        for (int series = 0; series < seconds.length; series++) {
            String label = String.format(Locale.ROOT, "%.2f s", seconds[series]);
            bar(LEFT, top + series * BAR, seconds[series] * scale, series, label);
        }
    }

    private void bar(int left, int top, double length, int series, String label) {
        add(
                "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>",
                left, top, length, BAR - 1, COLOURS.get(series));
        text((int) (left + length + 5), top + BAR - 3, label);
    }

    private void text(int left, int baseline, String text) {
        add("<text x=\"%d\" y=\"%d\">%s</text>", left, baseline, StringEscapeUtils.escapeXml10(text));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
