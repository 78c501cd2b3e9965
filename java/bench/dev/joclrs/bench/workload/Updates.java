package dev.joclrs.bench.workload;

import java.util.List;

/** Inner loops that read, modify and write local or global memory, under a partial mask or at a stride. */
final class Updates {
    static final List<Workload> ALL = List.of(
            new Workload("block_solve", Updates::blockSolve),
            new Workload("cell_forces", job -> cellForces(job, 121)),
            new Workload("wavefront", Updates::wavefront),
            new Workload("tridiagonal", Updates::tridiagonal),
            new Workload("cholesky", Updates::cholesky),
            new Workload("digit_counts", Updates::digitCounts));

    private Updates() { }

    private static void blockSolve(Job job) {
        int side = 16;
        int area = side * side;
        int groups = 3001;
        float[] lu = job.data.floats(area, -0.2f, 0.2f);
        for (int i = 0; i < area; i += side + 1) {
            lu[i] += 2;
        }
        float[] in = job.data.floats(2 * groups * area, -1, 1);
        float[] out = new float[in.length];
        job.launch("awkward/block_solve", Range.inGroups(groups, 2 * side), lu, in, out);
        // Multiplying the solutions by their factors gives the input back.
        job.check(() -> Expect.close(in, 1e-5, i -> {
            int row = i % area / side;
            int column = i % side;
            boolean lower = i / area % 2 == 0;
            double sum = lower ? out[i] : out[i] * lu[column * side + column];
            for (int k = 0; k < (lower ? row : column); k++) {
                sum += lower ? lu[row * side + k] * out[i + (k - row) * side]
                        : out[i + k - column] * lu[k * side + column];
            }
            return sum;
        }));
    }

    static void cellForces(Job job, int cells) {
        int neighbourCount = 9;
        float screening = 1.5f;
        int[] cellStart = job.data.starts(cells, 50, 97);
        int[] neighbours = job.data.ints(cells * neighbourCount, 0, cells);
        float[] ions = job.data.floats(4 * cellStart[cells], -1, 1);
        float[] forces = new float[ions.length];
        job.reset(forces);
        job.launch("awkward/cell_forces", Range.inGroups(cells, 64), ions, cellStart, neighbours, forces,
                neighbourCount, screening);
        job.check(() -> {
            double[] sums = new double[forces.length];
            for (int k = 0; k < neighbours.length; k++) {
                int cell = k / neighbourCount;
                for (int i = cellStart[cell]; i < cellStart[cell + 1]; i++) {
                    for (int j = cellStart[neighbours[k]]; j < cellStart[neighbours[k] + 1]; j++) {
                        addForce(sums, ions, 4 * i, 4 * j, screening);
                    }
                }
            }
            Expect.close(forces, 1e-4, i -> sums[i]);
        });
    }

    private static void addForce(double[] sums, float[] ions, int own, int other, double screening) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            square += Math.pow(ions[own + axis] - ions[other + axis], 2);
        }
        double energy = ions[own + 3] * ions[other + 3] * Math.exp(-screening * square);
        for (int axis = 0; axis < 3; axis++) {
            sums[own + axis] += energy * (ions[own + axis] - ions[other + axis]);
        }
        sums[own + 3] += energy;
    }

    private static void wavefront(Job job) {
        int tile = 16;
        int width = 90 * tile;
        int penalty = 6;
        int[] costs = job.data.ints(width * width, 0, 20);
        int[] totals = new int[costs.length];
        job.launch("awkward/wavefront", Range.inGroups(costs.length / (tile * tile), tile), costs, totals, width,
                penalty);
        job.check(() -> Expect.equal(totals, i -> {
            int row = i / width % tile;
            int column = i % tile;
            int above = row == 0 ? (column + 1) * penalty : totals[i - width];
            int left = column == 0 ? (row + 1) * penalty : totals[i - 1];
            int diagonal = row == 0 || column == 0 ? (row + column) * penalty : totals[i - width - 1];
            return Math.min(Math.min(above, left) + penalty, diagonal + costs[i]);
        }));
    }

    private static void tridiagonal(Job job) {
        int rows = 4001;
        int n = 300;
        float r = 0.8f;
        float[] in = job.data.floats(rows * n, -1, 1);
        float[] x = new float[in.length];
        job.launch("awkward/tridiagonal", Range.covering(rows), in, new float[in.length], x, rows, n, r);
        job.check(() -> Expect.close(in, 1e-5,
                i -> (1 + 2 * r) * x[i] - r * (i % n == 0 ? 0 : x[i - 1]) - r * (i % n == n - 1 ? 0 : x[i + 1])));
    }

    private static void cholesky(Job job) {
        int n = 27;
        int count = 1001;
        float[] matrices = job.data.floats(count * n * n, -1, 1);
        for (int row = 0; row < count * n; row++) {
            matrices[row * n + row % n] += n + 1;
        }
        float[] factors = new float[matrices.length];
        job.launch("awkward/cholesky", Range.inGroups(count, 32), matrices, factors, new Job.Local(4 * n * n), n);
        // Only the lower triangle is read, and the factor times its transpose gives it back.
        job.check(() -> {
            Expect.close(factors, 0, i -> i % n > i / n % n ? 0 : factors[i]);
            Expect.close(matrices, 1e-5, i -> i % n > i / n % n ? matrices[i]
                    : Algebra.dot(factors, i / n * n, factors, i / (n * n) * n * n + i % n * n, 1, n));
        });
    }

    private static void digitCounts(Job job) {
        int n = 6_000_011;
        int groups = 96;
        int size = 64;
        int shift = 8;
        int[] keys = job.data.ints(n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] counts = new int[16 * groups];
        job.launch("awkward/digit_counts", Range.inGroups(groups, size), keys, counts, new Job.Local(4 * 16 * size), n,
                shift);
        job.check(() -> {
            int keysPerGroup = (n + groups * size - 1) / (groups * size) * size;
            int[] expected = new int[counts.length];
            for (int i = 0; i < n; i++) {
                expected[i / keysPerGroup * 16 + (keys[i] >> shift & 15)]++;
            }
            Expect.equal(counts, i -> expected[i]);
        });
    }
}
