package dev.joclrs.bench;

import dev.joclrs.bench.workload.Job;
import dev.joclrs.bench.workload.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Enqueues a kernel and waits for it. Its data is already on the device. */
@State(Scope.Benchmark)
public class KernelBenchmark {
    @Param("saxpy")
    public String name;

    private Job job;

    @Setup
    public void compile() {
        job = new Job(Workload.named(name));
        job.run();
    }

    @Benchmark
    public void run() {
        job.run();
    }

    @TearDown
    public void verify() {
        try (Job finished = job) {
            finished.verify();
        }
    }
}
