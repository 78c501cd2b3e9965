package dev.joclrs.bench;

import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLProgram;
import dev.joclrs.bench.workload.Family;
import dev.joclrs.bench.workload.Job;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A JVM that builds every second kernel of a family as one program, and runs each a few times. Once the results are
 * checked, it replies with the seconds from its first call of JOCL to its last result.
 */
public final class WholeJob {
    private static final int RUNS = 3;

    private WholeJob() { }

    public static void main(String[] args) {
        List<Job> jobs = jobs(Family.valueOf(args[0].toUpperCase(Locale.ROOT)));
        String source = jobs.stream().flatMap(job -> job.files().stream()).distinct().map(Job::source)
                .collect(Collectors.joining("\n"));

        long start = System.nanoTime();
        CLContext context = CLContext.create();
        CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
        CLProgram program = context.createProgram(source).build();
        jobs.forEach(job -> job.load(queue, file -> program));
        for (int run = 0; run < RUNS; run++) {
            jobs.forEach(Job::run);
        }
        jobs.forEach(Job::download);
        double seconds = (System.nanoTime() - start) / 1e9;

        jobs.parallelStream().forEach(Job::verify);
        System.out.println(Worker.REPLY + seconds);
    }

    private static List<Job> jobs(Family family) {
        return IntStream.iterate(0, i -> i < family.workloads.size(), i -> i + 2)
                .mapToObj(i -> new Job(family.workloads.get(i))).toList();
    }
}
