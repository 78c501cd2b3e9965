package dev.joclrs.bench.workload;

import static dev.joclrs.bench.workload.Range.GROUP;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Kernels whose work-items work together, through local memory, barriers and 32-bit atomics. */
final class Groups {
    static final List<Workload> ALL = List.of(
            new Workload("reduce", Groups::reduce),
            new Workload("scan", Groups::scan),
            new Workload("bitonic_sort", Groups::bitonicSort),
            new Workload("histogram_local", Groups::localHistogram),
            new Workload("histogram_global", Groups::globalHistogram));

    private static final Job.Local WORD_EACH = new Job.Local(4 * GROUP);

    private Groups() { }

    private static void reduce(Job job) {
        int n = 2_000_003;
        float[] in = job.data.floats(n, 0, 1);
        float[] sums = new float[Range.groups(n)];
        job.launch("reduce", Range.covering(n), in, sums, WORD_EACH, n);
        job.check(() -> Expect.close(sums, 1e-5,
                group -> IntStream.range(group * GROUP, Math.min(group * GROUP + GROUP, n))
                        .mapToDouble(i -> in[i]).sum()));
    }

    private static void scan(Job job) {
        int n = 1_000_003;
        int[] in = job.data.ints(n, 0, 1000);
        int[] out = new int[n];
        job.launch("scan", Range.covering(n), in, out, WORD_EACH, n);
        job.check(() -> Expect.equal(out, i -> in[i] + (i % GROUP == 0 ? 0 : out[i - 1])));
    }

    private static void bitonicSort(Job job) {
        int n = 1000 * GROUP;
        int[] in = job.data.ints(n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] out = new int[n];
        job.launch("bitonic_sort", Range.covering(n), in, out, WORD_EACH);
        job.check(() -> {
            for (int start = 0; start < n; start += GROUP) {
                Arrays.sort(in, start, start + GROUP);
            }
            Expect.equal(out, i -> in[i]);
        });
    }

    private static void localHistogram(Job job) {
        int n = 4_000_037;
        byte[] data = job.data.bytes(n, 0, 256);
        int[] histogram = new int[256];
        job.reset(histogram);
        job.launch("histogram_local", Range.covering(128 * GROUP), data, histogram, n);
        job.check(() -> expectCounts(histogram, n, i -> data[i] & 255));
    }

    private static void globalHistogram(Job job) {
        int n = 1_000_003;
        float[] values = job.data.floats(n, 0, 1);
        int[] histogram = new int[10_000];
        job.reset(histogram);
        job.launch("histogram_global", Range.covering(n), values, histogram, histogram.length, n);
        job.check(() -> expectCounts(histogram, n,
                i -> Math.min((int) (values[i] * histogram.length), histogram.length - 1)));
    }

    private static void expectCounts(int[] histogram, int n, IntUnaryOperator binOf) {
        int[] counts = new int[histogram.length];
        IntStream.range(0, n).map(binOf).forEach(bin -> counts[bin]++);
        Expect.equal(histogram, bin -> counts[bin]);
    }
}
