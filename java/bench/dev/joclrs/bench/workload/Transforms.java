package dev.joclrs.bench.workload;

import java.util.List;

/** Batches of FFTs whose butterflies go through local memory. They are checked against the transform's definition. */
final class Transforms {
    static final List<Workload> ALL = List.of(
            new Workload("fft_radix2", Transforms::radix2),
            new Workload("fft_radix4", Transforms::radix4));

    private static final int BITS = 8;
    private static final int POINTS = 1 << BITS;

    private Transforms() { }

    private static void radix2(Job job) {
        int signals = 1001;
        float[] in = job.data.floats(2 * POINTS * signals, -1, 1);
        float[] out = new float[in.length];
        job.launch("awkward/fft_radix2", Range.inGroups(signals, POINTS / 2), in, out, new Job.Local(8 * POINTS), BITS);
        job.check(() -> expectSpectra(in, out));
    }

    private static void radix4(Job job) {
        int signals = 3001;
        float[] in = job.data.floats(2 * POINTS * signals, -1, 1);
        float[] out = new float[in.length];
        job.launch("awkward/fft_radix4", Range.inGroups(signals, POINTS / 4), in, out, twiddles());
        job.check(() -> expectSpectra(in, out));
    }

    private static float[] twiddles() {
        float[] roots = new float[2 * POINTS];
        for (int k = 0; k < POINTS; k++) {
            roots[2 * k] = (float) Math.cos(2 * Math.PI * k / POINTS);
            roots[2 * k + 1] = (float) -Math.sin(2 * Math.PI * k / POINTS);
        }
        return roots;
    }

    private static void expectSpectra(float[] in, float[] out) {
        float[] roots = twiddles();
        Expect.close(out, 1e-4, i -> {
            int start = i - i % (2 * POINTS);
            int frequency = i / 2 % POINTS;
            int part = i % 2;
            double sign = part == 0 ? -1 : 1;
            double sum = 0;
            for (int t = 0; t < POINTS; t++) {
                int root = 2 * (t * frequency & POINTS - 1);
                sum += in[start + 2 * t] * roots[root + part] + sign * in[start + 2 * t + 1] * roots[root + 1 - part];
            }
            return sum;
        });
    }
}
