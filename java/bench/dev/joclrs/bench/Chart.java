package dev.joclrs.bench;

import dev.joclrs.bench.Results.Comparison;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The kernels' ratios as SVG: a bar for the last comparison and a dot for each other one, on a logarithmic axis. */
final class Chart {
    private static final int WIDTH = 860;
    private static final int LEFT = 170;
    private static final int RIGHT = WIDTH - 80;
    private static final int TOP = 96;
    private static final int ROW = 18;
    private static final List<String> DOT_COLOURS = List.of("#e08a00", "#0b62c4", "#8250df", "#57606a");

    private final StringBuilder svg = new StringBuilder();
    private final String subject;
    private final Comparison bars;
    private final List<Comparison> dots;
    private final List<Measure> kernels;
    private final int lowestPower;
    private final int highestPower;

    Chart(Results results) {
        List<Comparison> comparisons = results.comparisons();
        subject = results.contenders.get(0).name();
        bars = comparisons.get(comparisons.size() - 1);
        dots = comparisons.subList(0, comparisons.size() - 1);
        kernels = results.finishedKernels().stream().filter(it -> Double.isFinite(bars.ratio().applyAsDouble(it)))
                .sorted(Comparator.comparingDouble(bars.ratio()).reversed()).toList();
        DoubleSummaryStatistics powers = comparisons.stream()
                .flatMapToDouble(comparison -> kernels.stream().mapToDouble(comparison.ratio()))
                .filter(Double::isFinite).map(Chart::log2).summaryStatistics();
        lowestPower = (int) Math.min(Math.floor(powers.getMin()), -1);
        highestPower = (int) Math.max(Math.ceil(powers.getMax()), 1);
    }

    String draw() {
        int bottom = TOP + ROW * kernels.size();
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                + " font-family='sans-serif' font-size='12' fill='#24292f'>", WIDTH, bottom + 16);
        add("<rect width='100%%' height='100%%' rx='6' fill='#ffffff'/>");
        add("<text x='16' y='28' font-size='16' font-weight='bold'>Speed of %s against %s: %s (geometric mean)</text>",
                escape(subject), escape(bars.title()), Text.ratio(bars.geometricMean(kernels)));
        for (int i = 0; i < dots.size(); i++) {
            dot(22 + 190 * i, 50, i);
            add("<text x='%d' y='54'>against %s: %s</text>", 32 + 190 * i, escape(dots.get(i).title()),
                    Text.ratio(dots.get(i).geometricMean(kernels)));
        }
        for (int power = lowestPower; power <= highestPower; power++) {
            double x = x(Math.pow(2, power));
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 6, bottom, power == 0 ? "#24292f" : "#e1e4e8");
            add("<text x='%.1f' y='%d' text-anchor='middle'>%s×</text>", x, TOP - 12,
                    power < 0 ? "1/" + (1L << -power) : 1L << power);
        }
        for (int i = 0; i < kernels.size(); i++) {
            row(kernels.get(i), TOP + ROW * i + ROW / 2);
        }
        add("</svg>");
        return svg.toString();
    }

    private void row(Measure kernel, int y) {
        double ratio = bars.ratio().applyAsDouble(kernel);
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 12, y + 4, kernel.name());
        add("<path d='M%.1f %dH%.1f' stroke-width='12' stroke='%s'/>", x(1), y, x(ratio),
                ratio >= 1 ? "#6fcf97" : "#f2948c");
        for (int i = 0; i < dots.size(); i++) {
            double other = dots.get(i).ratio().applyAsDouble(kernel);
            if (Double.isFinite(other)) {
                dot(x(other), y, i);
            }
        }
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", WIDTH - 16, y + 4, Text.ratio(ratio));
    }

    private void dot(double x, int y, int series) {
        add("<circle cx='%.1f' cy='%d' r='4' fill='%s'/>", x, y, DOT_COLOURS.get(series % DOT_COLOURS.size()));
    }

    private double x(double ratio) {
        return LEFT + (RIGHT - LEFT) * (log2(ratio) - lowestPower) / (highestPower - lowestPower);
    }

    private void add(String pattern, Object... values) {
        svg.append(Text.format(pattern, values)).append('\n');
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
