package app;

import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

@State(Scope.Benchmark)
public class MinimumBenchmark {
    private final Minimum minimum = new Minimum();
    private final long[] keys = LongStream.range(-500, 500).toArray();

    @Benchmark
    public void thousandKeys() {
        if (minimum.of(keys) != -500) {
            throw new AssertionError("wrong minimum");
        }
    }

    @TearDown
    public void close() {
        minimum.close();
    }
}
