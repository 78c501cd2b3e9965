package example;

import com.jogamp.opencl.CLContext;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs a kernel in each task, and fails unless each result equals plain Java's. */
public final class MinimaJob {
    private static final int TASKS = 8;
    private static final int KEYS_PER_TASK = 1_000_000;

    private record Result(long[] minima, String place) implements Serializable {
    }

    private MinimaJob() {
    }

    public static void main(String[] arguments) {
        List<Result> results;
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("bucket minima"))) {
            results = spark.parallelize(IntStream.range(0, TASKS).boxed().toList(), TASKS)
                    .map(MinimaJob::runTask).collect();
        }

        for (int task = 0; task < TASKS; task++) {
            if (!Arrays.equals(results.get(task).minima(), BucketMinima.withJava(keysOf(task)))) {
                throw new IllegalStateException("task " + task + " is wrong, on " + results.get(task).place());
            }
        }
        Map<String, Long> tasksByPlace = results.stream()
                .collect(Collectors.groupingBy(Result::place, TreeMap::new, Collectors.counting()));
        tasksByPlace.forEach((place, tasks) -> System.out.println(place + " ran " + tasks + " of the tasks"));
        System.out.println("The minima of all " + TASKS * KEYS_PER_TASK + " keys equal plain Java's");
    }

    private static Result runTask(int task) {
        CLContext context = CLContext.create();
        try {
            return new Result(BucketMinima.withOpenCl(context, keysOf(task)),
                    "executor " + SparkEnv.get().executorId() + " with " + context.getPlatform().getName());
        } finally {
            context.release();
        }
    }

    private static long[] keysOf(int task) {
        return new SplittableRandom(task).longs(KEYS_PER_TASK).toArray();
    }
}
