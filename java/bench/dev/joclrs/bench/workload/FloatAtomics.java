package dev.joclrs.bench.workload;

import java.util.List;

/** Float addition by compare-and-swap. Its order is free, so the tolerances allow for any. */
final class FloatAtomics {
    static final List<Workload> ALL = List.of(
            new Workload("deposit", FloatAtomics::deposit),
            new Workload("keyed_sums", FloatAtomics::keyedSums));

    private FloatAtomics() { }

    private static void deposit(Job job) {
        int n = 200_003;
        int width = 500;
        float[] positions = job.data.floats(2 * n, 0, width - 1.5f);
        float[] masses = job.data.floats(n, 0.5f, 2);
        float[] grid = new float[width * width];
        job.reset(grid);
        job.launch("awkward/deposit", Range.covering(n), positions, masses, grid, width, n);
        job.check(() -> {
            double[] sums = new double[grid.length];
            for (int i = 0; i < n; i++) {
                double x = positions[2 * i];
                double y = positions[2 * i + 1];
                for (int corner = 0; corner < 4; corner++) {
                    int u = (int) x + corner % 2;
                    int v = (int) y + corner / 2;
                    sums[v * width + u] += masses[i] * (1 - Math.abs(x - u)) * (1 - Math.abs(y - v));
                }
            }
            Expect.close(grid, 1e-5, i -> sums[i]);
        });
    }

    private static void keyedSums(Job job) {
        int n = 1_000_003;
        float[] totals = new float[48];
        int[] keys = job.data.ints(n, 0, totals.length);
        float[] values = job.data.floats(n, 0.5f, 1);
        job.reset(totals);
        job.launch("awkward/keyed_sums", Range.inGroups(64, 128), keys, values, totals, n);
        job.check(() -> {
            double[] sums = new double[totals.length];
            for (int i = 0; i < n; i++) {
                sums[keys[i]] += values[i];
            }
            Expect.close(totals, 1e-5, key -> sums[key]);
        });
    }
}
