package dev.joclrs.bench.workload;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The workloads that share a mean in the report. */
public enum Family {
    EVERYDAY(Stream.of(Streaming.ALL, Stencils.ALL, Algebra.ALL, Simulations.ALL, Groups.ALL, Searches.ALL,
            MathFunctions.ALL, Images.ALL, AtomicMinimum.ALL)),
    AWKWARD(Stream.of(Updates.ALL, Vectors.ALL, Backtracking.ALL, Trees.ALL, Graphs.ALL, FloatAtomics.ALL,
            Transforms.ALL, PrivateArrays.ALL, Windows.ALL, StridedDoubles.ALL)),
    LATER(Stream.of(LaterFeatures.ALL));

    public final List<Workload> workloads;

    Family(Stream<List<Workload>> styles) {
        workloads = styles.flatMap(List::stream).toList();
    }

    public static Stream<Workload> allWorkloads() {
        return Stream.of(values()).flatMap(family -> family.workloads.stream());
    }

    public static Workload workloadNamed(String name) {
        return allWorkloads().filter(workload -> workload.name().equals(name)).findAny()
                .orElseThrow(() -> new IllegalArgumentException("no kernel is named " + name));
    }

    public boolean has(String name) {
        return workloads.stream().anyMatch(workload -> workload.name().equals(name));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
