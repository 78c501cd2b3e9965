package dev.joclrs.bench.workload;

import java.util.List;

/** Kernels that touch each element once. */
final class Streaming {
    static final List<Workload> ALL = List.of(
            new Workload("saxpy", Streaming::saxpy),
            new Workload("particles", Streaming::particles),
            new Workload("grayscale", Streaming::grayscale),
            new Workload("transpose", Streaming::transpose),
            new Workload("matrix_sum", Streaming::matrixSum));

    private Streaming() { }

    private static void saxpy(Job job) {
        int n = 2_000_003;
        float[] x = job.data.floats(n, -1, 1);
        float[] y = job.data.floats(n, -1, 1);
        float[] out = new float[n];
        job.launch("saxpy", Range.covering(n), x, y, out, 2.5f, n);
        job.check(() -> Expect.close(out, 1e-6, i -> 2.5 * x[i] + y[i]));
    }

    private static void particles(Job job) {
        int n = 400_009;
        float dt = 0.02f;
        float[] in = job.data.floats(8 * n, -1, 4);
        float[] out = new float[8 * n];
        job.launch("particles", Range.covering(n), in, out, dt, n);
        job.check(() -> Expect.close(out, 1e-6, i -> {
            int particle = i / 8 * 8;
            double velocity = in[particle + 4 + i % 4];
            if (i % 4 == 1) {
                velocity = (velocity - 9.81 * dt) * (in[particle + 1] < 0 ? -0.8 : 1);
            }
            return i % 8 < 4 ? in[i] + velocity * dt : velocity;
        }));
    }

    private static void grayscale(Job job) {
        int n = 2500 * 1500;
        byte[] rgb = job.data.bytes(3 * n, 0, 256);
        byte[] gray = new byte[n];
        job.launch("grayscale", Range.exactly(n), rgb, gray);
        job.check(() -> Expect.equal(gray,
                i -> 77 * (rgb[3 * i] & 255) + 150 * (rgb[3 * i + 1] & 255) + 29 * (rgb[3 * i + 2] & 255) >> 8));
    }

    private static void transpose(Job job) {
        Grid grid = new Grid(1500, 1300);
        float[] in = job.data.floats(grid.size(), -1, 1);
        float[] out = new float[grid.size()];
        job.launch("transpose", grid.tiles(16), in, out, grid.width(), grid.height());
        job.check(() -> Expect.close(out, 0, i -> in[i % grid.height() * grid.width() + i / grid.height()]));
    }

    private static void matrixSum(Job job) {
        int rows = 1300;
        int columns = 1500;
        float[] a = job.data.floats(rows * columns, -1, 1);
        float[] b = job.data.floats(a.length, -1, 1);
        float[] c = new float[a.length];
        job.launch("matrix_sum", Range.exactly(rows, columns), a, b, c, rows, columns);
        job.check(() -> Expect.close(c, 0, i -> a[i] + b[i]));
    }
}
