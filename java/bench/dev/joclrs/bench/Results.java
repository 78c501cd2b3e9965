package dev.joclrs.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * The samples of a run. Ratios are another runtime's figure over the first runtime's, so above 1 the first wins. A
 * failure makes its figure NaN, and with it every ratio that it is part of. A kernel that a runtime has no
 * extension for takes it an infinite time, which means leave out.
 */
final class Results {
    /** A column of ratios. */
    record Comparison(String title, ToDoubleFunction<Measure> ratio) {
        double geometricMean(List<Measure> measures) {
            return Math.exp(measures.stream().mapToDouble(ratio).map(Math::log).filter(log -> !Double.isInfinite(log))
                    .average().orElse(Double.NaN));
        }
    }

    private record Cell(Measure measure, Contender contender) { }

    /** An interpreter is cut off once it has taken so many times as long as the first runtime. */
    static final int CUT_OFF_RATIO = 300;

    final List<Contender> contenders;
    final List<Measure> measures;
    final Map<Contender, String> versions = new HashMap<>();

    private final Map<Cell, List<Double>> samples = new HashMap<>();
    private final Set<Cell> cutOff = new HashSet<>();

    Results(List<Contender> contenders, List<Measure> measures) {
        this.contenders = contenders;
        this.measures = measures;
    }

    void add(Measure measure, Contender contender, List<Double> more) {
        samples.computeIfAbsent(new Cell(measure, contender), cell -> new ArrayList<>()).addAll(more);
    }

    /** In seconds. Only an interpreter has a finite one, for a kernel that the first runtime has finished. */
    double timeLimit(Measure measure, Contender contender) {
        Contender first = contenders.get(0);
        boolean isLimited = measure.kind() == Measure.Kind.KERNEL && contender.isInterpreter() && !first.isInterpreter()
                && !Double.isNaN(median(measure, first));
        return isLimited ? CUT_OFF_RATIO * median(measure, first) : Double.POSITIVE_INFINITY;
    }

    void noteCutOff(Measure measure, Contender contender) {
        cutOff.add(new Cell(measure, contender));
    }

    boolean anyCutOff() {
        return !cutOff.isEmpty();
    }

    boolean anyFailed() {
        return samples.values().stream().anyMatch(values -> values.contains(Double.NaN));
    }

    double median(Measure measure, Contender contender) {
        List<Double> sorted = samples.get(new Cell(measure, contender)).stream().sorted().toList();
        return sorted.contains(Double.NaN) ? Double.NaN
                : (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    String cell(Measure measure, Contender contender) {
        double median = median(measure, contender);
        return Double.isNaN(median) ? "failed" : Double.isInfinite(median) ? "unsupported"
                : (cutOff.contains(new Cell(measure, contender)) ? "over " : "") + measure.format(median);
    }

    List<Measure> kernels() {
        return measures.stream().filter(measure -> measure.kind() == Measure.Kind.KERNEL).toList();
    }

    /** The kernels that every runtime finished, over which means are taken. */
    List<Measure> finishedKernels() {
        return kernels().stream()
                .filter(kernel -> contenders.stream().noneMatch(each -> Double.isNaN(median(kernel, each)))).toList();
    }

    /** One for each other runtime and, last, one for the better peer where there are several. */
    List<Comparison> comparisons() {
        List<Contender> others = contenders.subList(1, contenders.size());
        List<Comparison> columns = new ArrayList<>();
        others.forEach(other -> columns.add(against(other.name(), List.of(other))));
        List<Contender> peers = others.stream().filter(Contender::peer).toList();
        if (peers.size() > 1) {
            columns.add(against("the better peer", peers));
        }
        return columns;
    }

    private Comparison against(String title, List<Contender> rivals) {
        return new Comparison(title, measure ->
                rivals.stream().mapToDouble(rival -> median(measure, rival)).min().orElseThrow()
                        / median(measure, contenders.get(0)));
    }
}
