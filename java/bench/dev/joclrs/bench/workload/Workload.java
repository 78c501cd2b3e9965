package dev.joclrs.bench.workload;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One kernel of the benchmark. {@code plan} gives a job its data, its launch and its check. */
public record Workload(String name, Consumer<Job> plan) {
    public static final List<Workload> ALL = Stream.of(Family.values()).flatMap(family -> family.workloads.stream())
            .toList();

    public static Workload named(String name) {
        return ALL.stream().filter(workload -> workload.name.equals(name)).findAny()
                .orElseThrow(() -> new IllegalArgumentException("no kernel is named " + name));
    }
}
