package dev.joclrs.bench.workload;

import java.util.List;
import java.util.stream.IntStream;

/** Dense and sparse linear algebra. */
final class Algebra {
    private static final int SIDE = 500;

    static final List<Workload> ALL = List.of(
            new Workload("matmul", job -> product(job, "matmul", Range.exactly(SIDE, SIDE))),
            new Workload("matmul_tiled", job -> product(job, "matmul_tiled", Range.tiled(SIDE, SIDE, 16))),
            new Workload("matvec", Algebra::matvec),
            new Workload("spmv", Algebra::spmv),
            new Workload("kmeans", Algebra::kmeans));

    private Algebra() { }

    private static void product(Job job, String kernel, Range range) {
        float[] a = job.data.floats(SIDE * SIDE, -1, 1);
        float[] b = job.data.floats(SIDE * SIDE, -1, 1);
        float[] c = new float[SIDE * SIDE];
        job.launch(kernel, range, a, b, c, SIDE);
        job.check(() -> Expect.close(c, 1e-4, i -> dot(a, i / SIDE * SIDE, b, i % SIDE, SIDE, SIDE)));
    }

    private static void matvec(Job job) {
        int rows = 3001;
        int columns = 1100;
        float[] matrix = job.data.floats(rows * columns, -1, 1);
        float[] x = job.data.floats(columns, -1, 1);
        float[] y = new float[rows];
        job.launch("matvec", Range.covering(rows), matrix, x, y, rows, columns);
        job.check(() -> Expect.close(y, 1e-4, row -> dot(matrix, row * columns, x, 0, 1, columns)));
    }

    static double dot(float[] a, int startA, float[] b, int startB, int strideB, int length) {
        double sum = 0;
        for (int k = 0; k < length; k++) {
            sum += (double) a[startA + k] * b[startB + k * strideB];
        }
        return sum;
    }

    private static void spmv(Job job) {
        int rows = 150_001;
        int[] rowStart = job.data.starts(rows, 1, 24);
        int[] columns = job.data.ints(rowStart[rows], 0, rows);
        float[] values = job.data.floats(columns.length, -1, 1);
        float[] x = job.data.floats(rows, -1, 1);
        float[] y = new float[rows];
        job.launch("spmv", Range.covering(rows), rowStart, columns, values, x, y, rows);
        job.check(() -> Expect.close(y, 1e-5, row -> {
            double sum = 0;
            for (int k = rowStart[row]; k < rowStart[row + 1]; k++) {
                sum += values[k] * x[columns[k]];
            }
            return sum;
        }));
    }

    private static void kmeans(Job job) {
        int n = 100_003;
        int clusters = 20;
        int features = 10;
        float[] points = job.data.floats(n * features, 0, 1);
        float[] centres = job.data.floats(clusters * features, 0, 1);
        int[] labels = new int[n];
        float[] distances = new float[n];
        job.launch("kmeans", Range.covering(n), points, centres, labels, distances, n, clusters, features);
        Distance distance = (point, centre) -> {
            double sum = 0;
            for (int f = 0; f < features; f++) {
                sum += Math.pow(points[point * features + f] - centres[centre * features + f], 2);
            }
            return sum;
        };
        // Rounding may choose either of two equally near centres, so a label is checked by its distance.
        job.check(() -> {
            Expect.close(distances, 1e-5, i -> distance.between(i, labels[i]));
            Expect.close(distances, 1e-5,
                    i -> IntStream.range(0, clusters).mapToDouble(c -> distance.between(i, c)).min().orElseThrow());
        });
    }

    private interface Distance {
        double between(int point, int centre);
    }
}
