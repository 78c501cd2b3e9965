package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.List;

/** Filters over a pixel's neighbours. */
final class Stencils {
    static final List<Workload> ALL = List.of(
            new Workload("heat", Stencils::heat),
            new Workload("convolution", Stencils::convolution),
            new Workload("sobel", Stencils::sobel),
            new Workload("median", Stencils::median),
            new Workload("life", Stencils::life),
            new Workload("row_filter", Stencils::rowFilter));

    private Stencils() { }

    private static void heat(Job job) {
        int side = 1500;
        float[] u = job.data.floats(side * side, 0, 1);
        float[] next = new float[u.length];
        job.launch("heat", Range.exactly(side, side), u, next, side, side);
        job.check(() -> Expect.close(next, 1e-6, i -> {
            boolean edge = i % side % (side - 1) == 0 || i / side % (side - 1) == 0;
            return edge ? u[i] : u[i] + 0.2 * (u[i - 1] + u[i + 1] + u[i - side] + u[i + side] - 4.0 * u[i]);
        }));
    }

    private static void convolution(Job job) {
        Grid grid = new Grid(1000, 750);
        float[] in = job.data.floats(grid.size(), 0, 1);
        float[] weights = job.data.floats(25, -0.2f, 0.2f);
        float[] out = new float[grid.size()];
        job.launch("convolution", grid.tiles(16), in, weights, out, grid.width(), grid.height(), 2);
        job.check(() -> Expect.close(out, 1e-5, i -> {
            double sum = 0;
            for (int w = 0; w < 25; w++) {
                sum += weights[w] * in[grid.neighbour(i, w % 5 - 2, w / 5 - 2)];
            }
            return sum;
        }));
    }

    private static void sobel(Job job) {
        Grid grid = new Grid(1366, 1025);
        byte[] in = job.data.bytes(grid.size(), 0, 256);
        byte[] out = new byte[grid.size()];
        job.launch("sobel", grid.tiles(8), in, out, grid.width(), grid.height());
        job.check(() -> Expect.equal(out, i -> {
            int gx = 0;
            int gy = 0;
            for (int w = 0; w < 9; w++) {
                int dx = w % 3 - 1;
                int dy = w / 3 - 1;
                int value = in[grid.neighbour(i, dx, dy)] & 255;
                gx += value * dx * (2 - Math.abs(dy));
                gy += value * dy * (2 - Math.abs(dx));
            }
            return Math.min((Math.abs(gx) + Math.abs(gy)) / 2, 255);
        }));
    }

    private static void median(Job job) {
        Grid grid = new Grid(600, 450);
        float[] in = job.data.floats(grid.size(), 0, 1);
        float[] out = new float[grid.size()];
        job.launch("median", grid.tiles(16), in, out, grid.width(), grid.height());
        job.check(() -> Expect.close(out, 0, i -> {
            double[] window = new double[9];
            Arrays.setAll(window, w -> in[grid.neighbour(i, w % 3 - 1, w / 3 - 1)]);
            Arrays.sort(window);
            return window[4];
        }));
    }

    private static void life(Job job) {
        int side = 1000;
        int[] cells = job.data.ints(side * side, 0, 2);
        int[] next = new int[cells.length];
        job.launch("life", Range.exactly(side, side), cells, next, side, side);
        job.check(() -> Expect.equal(next, i -> {
            int around = -cells[i];
            for (int w = 0; w < 9; w++) {
                around += cells[(i / side + w / 3 - 1 + side) % side * side + (i + w % 3 - 1 + side) % side];
            }
            return around == 3 ? 1 : around == 2 ? cells[i] : 0;
        }));
    }

    private static void rowFilter(Job job) {
        int width = 2000;
        int height = 1500;
        float[] in = job.data.floats(width * height, 0, 1);
        float[] out = new float[in.length];
        job.launch("row_filter", Range.exactly(height), in, out, width);
        job.check(() -> Expect.close(out, 1e-6,
                i -> i % width % (width - 1) == 0 ? 0 : (in[i - 1] + in[i] + in[i + 1]) / 3.0));
    }
}
