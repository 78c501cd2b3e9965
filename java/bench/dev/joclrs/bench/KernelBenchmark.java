package dev.joclrs.bench;

import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLPlatform;
import dev.joclrs.bench.workload.Family;
import dev.joclrs.bench.workload.Job;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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

    private CLContext context;
    private Job job;

    static boolean needsMissingHalf(String name) {
        String extension = "cl_khr_fp16";
        return Family.LATER.has(name) && !CLPlatform.getDefault().getMaxFlopsDevice().isExtensionAvailable(extension)
                && new Job(Family.workloadNamed(name)).files().stream().map(Job::source)
                        .anyMatch(source -> source.contains(extension));
    }

    /** Another thread calls {@code onLimit} if the run outlasts {@code limit}. Oclgrind must stay on this one. */
    static double secondsOfFirstRun(String name, double limit, Runnable onLimit) {
        KernelBenchmark benchmark = new KernelBenchmark();
        benchmark.name = name;
        benchmark.load();
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(onLimit,
                CompletableFuture.delayedExecutor((long) (limit * 1e6), TimeUnit.MICROSECONDS));
        long start = System.nanoTime();
        benchmark.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        watchdog.cancel(false);
        benchmark.verify();
        return seconds;
    }

    @Setup
    public void compile() {
        load();
        job.run();
    }

    private void load() {
        job = new Job(Family.workloadNamed(name));
        context = CLContext.create();
        job.load(context.getMaxFlopsDevice().createCommandQueue(),
                file -> context.createProgram(Job.source(file)).build(Job.buildOptions(file)));
    }

    @Benchmark
    public void run() {
        job.run();
    }

    @TearDown
    public void verify() {
        job.download();
        context.release();
        job.verify();
    }
}
