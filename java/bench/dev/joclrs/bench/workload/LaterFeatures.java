package dev.joclrs.bench.workload;

import static dev.joclrs.bench.workload.Range.GROUP;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Kernels with what OpenCL C 2.0 and 3.0 have added. */
final class LaterFeatures {
    static final String FOLDER = "opencl_3/";
    static final List<Workload> ALL = List.of(
            new Workload("generic_blur", LaterFeatures::genericBlur),
            new Workload("depth_test", LaterFeatures::depthTest),
            new Workload("group_compact", LaterFeatures::groupCompact),
            new Workload("sub_group_rows", LaterFeatures::subGroupRows),
            new Workload("half_layer", LaterFeatures::halfLayer));

    private LaterFeatures() { }

    private static void genericBlur(Job job) {
        int n = 2_000_003;
        float[] in = job.data.floats(n, 0, 1);
        float[] out = new float[n];
        job.launch(FOLDER + "generic_blur", Range.covering(n), in, out, n);
        job.check(() -> Expect.close(out, 1e-5, i -> i < 2 || i >= n - 2 ? 0
                : 0.1 * (in[i - 2] + in[i + 2]) + 0.2 * (in[i - 1] + in[i + 1]) + 0.4 * in[i]));
    }

    private static void depthTest(Job job) {
        int n = 2_000_003;
        long[] nearest = new long[256 * 256];
        Arrays.fill(nearest, Long.MAX_VALUE);
        long[] expected = nearest.clone();
        int[] pixels = job.data.ints(n, 0, nearest.length);
        long[] depths = job.data.longs(n);
        int[] drawn = new int[1];
        job.reset(nearest);
        job.reset(drawn);
        job.launch(FOLDER + "depth_test", Range.covering(n), pixels, depths, nearest, drawn, n);
        job.check(() -> {
            IntStream.range(0, n).forEach(i -> expected[pixels[i]] = Math.min(expected[pixels[i]], depths[i]));
            Expect.equal(nearest, expected);
            Expect.equal(drawn, i -> n);
        });
    }

    private static void groupCompact(Job job) {
        int groups = 4000;
        int[] in = job.data.ints(groups * GROUP, -1000, 1000);
        int[] out = new int[in.length];
        int[] counts = new int[groups];
        job.launch(FOLDER + "group_compact", Range.inGroups(groups, GROUP), in, out, counts);
        job.check(() -> {
            int[][] kept = IntStream.range(0, groups)
                    .mapToObj(group -> Arrays.stream(in, group * GROUP, (group + 1) * GROUP))
                    .map(values -> values.filter(value -> value > 0).toArray())
                    .toArray(int[][]::new);
            Expect.equal(counts, group -> kept[group].length);
            Expect.equal(out, i -> i % GROUP < kept[i / GROUP].length ? kept[i / GROUP][i % GROUP] : 0);
        });
    }

    private static void subGroupRows(Job job) {
        int rows = 64 * 128;
        int columns = 500;
        float[] matrix = job.data.floats(rows * columns, 0, 1);
        float[] vector = job.data.floats(columns, 0, 1);
        float[] out = new float[rows];
        job.launch(FOLDER + "sub_group_rows", Range.inGroups(rows / 64, 64), matrix, vector, out, columns);
        job.check(() -> Expect.close(out, 1e-4,
                row -> IntStream.range(0, columns).mapToDouble(k -> matrix[row * columns + k] * vector[k]).sum()));
    }

    private static void halfLayer(Job job) {
        int n = 500_003;
        int inputs = 16;
        byte[] in = halves(job, inputs * n);
        byte[] weights = halves(job, inputs);
        float[] out = new float[n];
        job.launch(FOLDER + "half_layer", Range.covering(n), in, weights, out, n);
        job.check(() -> Expect.close(out, 1e-2, i -> Math.max(0,
                IntStream.range(0, inputs).mapToDouble(k -> halfAt(weights, k) * halfAt(in, k * n + i)).sum())));
    }

    /** With magnitudes from a half to one, so that all have one exponent. */
    private static byte[] halves(Job job, int count) {
        byte[] bytes = job.data.bytes(2 * count, 0, 256);
        for (int high = 1; high < bytes.length; high += 2) {
            bytes[high] = (byte) (bytes[high] & 0x83 | 0x38);
        }
        return bytes;
    }

    private static double halfAt(byte[] halves, int index) {
        int fraction = (halves[2 * index + 1] & 3) << 8 | halves[2 * index] & 255;
        return Math.copySign(0.5 + fraction / 2048.0, halves[2 * index + 1]);
    }
}
