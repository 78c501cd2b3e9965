package dev.joclrs.bench;

import com.jogamp.opencl.CLPlatform;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The JVM of one runtime. It replies first with its platform's version, and then to each measure's name and time limit
 * on its input with JMH's samples. A failure ends it.
 */
public final class Worker {
    /** Tells replies from whatever a driver prints. */
    static final String REPLY = "reply: ";

    /** The environment variable that has a kernel run only once. */
    static final String ONE_RUN = "BENCH_ONE_RUN";

    private static final int SAMPLES = 5;

    private Worker() { }

    public static void main(String[] args) {
        System.out.println(REPLY + CLPlatform.getDefault().getVersion().fullversion);
        for (Scanner requests = new Scanner(System.in); requests.hasNext();) {
            try {
                String samples = samples(Measure.named(requests.next()), Double.parseDouble(requests.next()));
                // Free the job's buffers now, not during another runtime's turn.
                System.gc();
                System.out.println(REPLY + samples);
            } catch (RunnerException e) {
                for (Throwable cause : e.getCause().getSuppressed()) {
                    System.err.println(cause);
                }
                System.exit(1);
            }
        }
        System.exit(0);
    }

    private static String samples(Measure measure, double limit) throws RunnerException {
        if (KernelBenchmark.needsMissingHalf(measure.name())) {
            return Double.toString(Double.POSITIVE_INFINITY);
        }
        if (measure.kind() == Measure.Kind.KERNEL && System.getenv(ONE_RUN) != null) {
            Runnable giveUp = () -> System.out.println(REPLY + limit);
            return Double.toString(KernelBenchmark.secondsOfFirstRun(measure.name(), limit, giveUp));
        }
        ChainedOptionsBuilder options = new OptionsBuilder()
                .forks(0)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(1)
                .measurementIterations(SAMPLES)
                .measurementTime(TimeValue.milliseconds(50));
        if (measure.kind() == Measure.Kind.KERNEL) {
            options.include("KernelBenchmark").param("name", measure.name()).warmupTime(TimeValue.milliseconds(500));
        } else {
            options.include("Benchmark." + measure.name() + "$").warmupTime(TimeValue.milliseconds(600));
        }
        return new Runner(options.build()).runSingle().getAggregatedResult().getIterationResults().stream()
                .map(iteration -> Double.toString(iteration.getPrimaryResult().getScore()))
                .collect(Collectors.joining(" "));
    }
}
