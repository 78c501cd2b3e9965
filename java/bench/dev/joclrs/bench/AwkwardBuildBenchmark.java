package dev.joclrs.bench;

import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLProgram;
import dev.joclrs.bench.workload.Job;
import dev.joclrs.bench.workload.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Source to first result for a kernel with structs, local memory, barriers and three nested loops. */
@State(Scope.Benchmark)
public class AwkwardBuildBenchmark {
    private final String source = Job.source("awkward/cell_forces");
    private int capacity = 100;
    private CLCommandQueue queue;
    private Job job;

    @Setup
    public void open() {
        queue = CLContext.create().getMaxFlopsDevice().createCommandQueue();
    }

    @Setup(Level.Invocation)
    public void plan() {
        job = new Job(Workload.TWO_CELLS);
    }

    @Benchmark
    public void sourceToResultAwkward() {
        // A new size for the local array, so that no build finds the kernel cached.
        CLProgram program = queue.getContext().createProgram("#define CELL_CAPACITY " + capacity++ + "\n" + source);
        job.load(queue, file -> program.build());
        job.run();
        job.download();
        program.release();
    }

    @TearDown(Level.Invocation)
    public void verify() {
        job.verify();
    }

    @TearDown
    public void close() {
        queue.getContext().release();
    }
}
