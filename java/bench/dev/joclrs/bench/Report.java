package dev.joclrs.bench;

import dev.joclrs.bench.Results.Comparison;
import dev.joclrs.bench.workload.Family;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results as Markdown, padded so that it reads well in a terminal too. */
final class Report {
    private final Results results;
    private final List<Comparison> comparisons;

    Report(Results results) {
        this.results = results;
        comparisons = results.comparisons();
    }

    String markdown(String command) throws IOException {
        List<Measure> kernels = results.kernels();
        List<Measure> others = results.measures.stream().filter(measure -> !kernels.contains(measure)).toList();
        return Stream.of(setting(command), summary(results.finishedKernels()), figures("Kernel", kernels),
                figures("Measure", others))
                .filter(section -> !section.isEmpty()).collect(Collectors.joining("\n"));
    }

    private String setting(String command) throws IOException {
        List<String> cpu = Files.readAllLines(Path.of("/proc/cpuinfo"));
        Function<String, String> field = name -> cpu.stream().filter(line -> line.matches(name + "\\s*:.*"))
                .map(line -> line.split(":", 2)[1].trim()).findFirst().orElse("unknown");
        String flags = field.apply("flags");
        StringBuilder text = new StringBuilder(Text.format(
                "Measured with `%s` on %d cores of %s (family %s, model %s, %s), Java %d.\n", command,
                Runtime.getRuntime().availableProcessors(), field.apply("model name"), field.apply("cpu family"),
                field.apply("model"), flags.contains("avx512f") ? "AVX-512" : flags.contains("avx2") ? "AVX2" : "SSE",
                Runtime.version().feature()));
        if (!comparisons.isEmpty()) {
            text.append("A ratio is the other runtime's figure over that of ").append(results.contenders.get(0).name())
                    .append(", which wins above 1.\n");
        }
        if (results.anyCutOff()) {
            text.append("A time marked \"over\" was cut off, so its ratio and the means are lower bounds.\n");
        }
        text.append('\n');
        for (Contender contender : results.contenders) {
            String version = results.versions.get(contender);
            text.append("- ").append(contender.name()).append(version.isEmpty() ? "\n" : ": `" + version + "`\n");
        }
        return text.toString();
    }

    private String summary(List<Measure> kernels) {
        if (kernels.isEmpty() || comparisons.isEmpty()) {
            return "";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("Kernel time", List.of(), comparison -> "Against " + comparison.title()));
        for (Family family : Family.values()) {
            List<Measure> members = kernels.stream().filter(kernel -> family.has(kernel.name())).toList();
            if (!members.isEmpty()) {
                rows.addAll(familyRows(family, members));
            }
        }
        return table(rows);
    }

    private List<List<String>> familyRows(Family family, List<Measure> finished) {
        List<List<String>> rows = new ArrayList<>();
        long all = results.kernels().stream().filter(kernel -> family.has(kernel.name())).count();
        rows.add(meanRow(family + (finished.size() == all ? " kernels" : " kernels that all finished, of " + all),
                finished));
        List<Measure> atomics = finished.stream().filter(kernel -> kernel.name().startsWith("atom_min")).toList();
        if (!atomics.isEmpty()) {
            rows.add(meanRow("`atom_min` kernels", atomics));
        }
        rows.add(row("The worst " + family + " kernel", List.of(),
                comparison -> Text.ratio(finished.stream().mapToDouble(comparison.ratio()).min().orElseThrow())));
        return rows;
    }

    private List<String> meanRow(String what, List<Measure> kernels) {
        return row("Geometric mean of " + kernels.size() + " " + what, List.of(),
                comparison -> Text.ratio(comparison.geometricMean(kernels)));
    }

    private String figures(String heading, List<Measure> measures) {
        if (measures.isEmpty()) {
            return "";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(heading, results.contenders.stream().map(Contender::name).toList(),
                comparison -> "Against " + comparison.title()));
        for (Measure measure : measures) {
            rows.add(row(measure.title(), results.contenders.stream().map(each -> results.cell(measure, each)).toList(),
                    comparison -> Text.ratio(comparison.ratio().applyAsDouble(measure))));
        }
        return table(rows);
    }

    private List<String> row(String title, List<String> figures, Function<Comparison, String> cell) {
        return Stream.of(Stream.of(title), figures.stream(), comparisons.stream().map(cell)).flatMap(s -> s).toList();
    }

    private static String table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow()).toArray();
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(1, IntStream.range(0, widths.length)
                .mapToObj(column -> "-".repeat(widths[column] - 1) + (column == 0 ? "-" : ":")).toList());
        return lines.stream().map(line -> IntStream.range(0, widths.length)
                .mapToObj(column -> Text.format((column == 0 ? "%-" : "%") + widths[column] + "s", line.get(column)))
                .collect(Collectors.joining(" | ", "| ", " |\n"))).collect(Collectors.joining());
    }
}
