package dev.joclrs.bench.workload;

import java.util.List;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.zip.CRC32;

/** Private arrays that are large, or that hold the same in every work-item. */
final class PrivateArrays {
    static final List<Workload> ALL = List.of(
            new Workload("rising_run", PrivateArrays::risingRun),
            new Workload("formula", PrivateArrays::formula),
            new Workload("key_stretch", PrivateArrays::keyStretch),
            new Workload("own_weights", PrivateArrays::ownWeights),
            new Workload("own_table", PrivateArrays::ownTable));

    /** The operations of formula.cl, in the order of their codes. */
    private static final String OPERATIONS = "#+-*>";

    private PrivateArrays() { }

    private static void risingRun(Job job) {
        int n = 50_021;
        int[] seriesStart = job.data.starts(n, 4, 24);
        int[] values = job.data.ints(seriesStart[n], 0, 1000);
        int[] lengths = new int[n];
        job.launch("awkward/rising_run", Range.inGroups(n / 64 + 1, 64), seriesStart, values, lengths, n);
        job.check(() -> Expect.equal(lengths, series -> {
            TreeSet<Integer> tails = new TreeSet<>();
            for (int i = seriesStart[series]; i < seriesStart[series + 1]; i++) {
                tails.tailSet(values[i], true).pollFirst();
                tails.add(values[i]);
            }
            return tails.size();
        }));
    }

    private static void formula(Job job) {
        int rows = 1_200_007;
        String postfix = "01+23-*45*02>-+13*54->*";
        int[] code = new int[2 * postfix.length()];
        for (int pc = 0; pc < postfix.length(); pc++) {
            code[2 * pc] = Math.max(OPERATIONS.indexOf(postfix.charAt(pc)), 0);
            code[2 * pc + 1] = Character.digit(postfix.charAt(pc), 10);
        }
        float[] table = job.data.floats(6 * rows, -1, 1);
        float[] results = new float[rows];
        job.launch("awkward/formula", Range.covering(rows), code, table, results, postfix.length(), rows);
        job.check(() -> Expect.close(results, 1e-5, row -> {
            double[] c = new double[6];
            for (int column = 0; column < c.length; column++) {
                c[column] = table[column * rows + row];
            }
            return ((c[0] + c[1]) * (c[2] - c[3]) + c[4] * c[5] - Math.max(c[0], c[2]))
                    * Math.max(c[1] * c[3], c[5] - c[4]);
        }));
    }

    private static void keyStretch(Job job) {
        int n = 128;
        int passes = 4;
        int[] firstBoxes = job.data.ints(1024, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] keys = job.data.ints(n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] hashes = new int[n];
        job.launch("awkward/key_stretch", Range.inGroups(n / 8, 8), firstBoxes, keys, hashes, passes);
        job.check(() -> Expect.equal(hashes, i -> stretched(firstBoxes.clone(), keys[i], passes)));
    }

    private static int stretched(int[] boxes, int key, int passes) {
        IntUnaryOperator scramble = x -> (boxes[x >>> 24] + boxes[256 + (x >> 16 & 255)] ^ boxes[512 + (x >> 8 & 255)])
                + boxes[768 + (x & 255)];
        int left = key;
        int right = 0;
        for (int i = 0; i < passes * boxes.length; i += 2) {
            for (int round = 0; round < 8; round++) {
                right ^= scramble.applyAsInt(left) ^ key;
                left ^= scramble.applyAsInt(right) + round;
            }
            boxes[i % boxes.length] = left;
            boxes[i % boxes.length + 1] = right;
        }
        return left ^ right;
    }

    private static void ownWeights(Job job) {
        int n = 200_003;
        int radius = 12;
        float sigma = 4;
        float[] in = job.data.floats(n, 0, 1);
        float[] out = new float[n];
        job.launch("awkward/own_weights", Range.covering(n), in, out, sigma, radius, n);
        Grid line = new Grid(n, 1);
        job.check(() -> Expect.close(out, 1e-5, i -> {
            WeightedMean mean = new WeightedMean();
            for (int k = -radius; k <= radius; k++) {
                mean.add(in[line.clamped(i + k, 0)], Math.exp(-k * k / (2.0 * sigma * sigma)));
            }
            return mean.value();
        }));
    }

    private static void ownTable(Job job) {
        int n = 12_007;
        int length = 200;
        byte[] records = job.data.bytes(n * length, 0, 256);
        int[] checksums = new int[n];
        job.launch("awkward/own_table", Range.covering(n), records, checksums, length, n);
        job.check(() -> Expect.equal(checksums, i -> {
            CRC32 crc = new CRC32();
            crc.update(records, i * length, length);
            return (int) crc.getValue();
        }));
    }
}
