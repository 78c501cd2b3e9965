package dev.joclrs.bench.workload;

import java.util.function.Consumer;

/** One kernel of the benchmark. {@code plan} gives a job its data, its launches and its check. */
public record Workload(String name, Consumer<Job> plan) {
    /** {@code cell_forces} on so little data that its build is all that counts. */
    public static final Workload TWO_CELLS = new Workload("two_cells", job -> Updates.cellForces(job, 2));
}
