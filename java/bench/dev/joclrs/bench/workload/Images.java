package dev.joclrs.bench.workload;

import java.util.List;

/** Sampled RGBA images. */
final class Images {
    static final List<Workload> ALL = List.of(
            new Workload("image_rotate", Images::rotate),
            new Workload("image_blur", Images::blur));

    private static final Grid GRID = new Grid(750, 500);

    private Images() { }

    private static void rotate(Job job) {
        float sine = 0.28f;
        float cosine = 0.96f;
        byte[] in = job.data.bytes(4 * GRID.size(), 0, 256);
        byte[] out = new byte[in.length];
        job.image(in, GRID.width(), GRID.height());
        job.image(out, GRID.width(), GRID.height());
        job.launch("image_rotate", GRID.tiles(16), in, out, sine, cosine);
        // OpenCL lets a normalised byte be off by 0.6 of a step; the coordinates' rounding adds a little.
        job.check(() -> Expect.compare(out.length, i -> (out[i] & 255) / 255.0, i -> {
            double dx = i / 4 % GRID.width() - GRID.width() / 2.0;
            double dy = i / 4 / GRID.width() - GRID.height() / 2.0;
            return bilinear(in, i % 4, GRID.width() / 2.0 + dx * cosine - dy * sine - 0.5,
                    GRID.height() / 2.0 + dx * sine + dy * cosine - 0.5) / 255;
        }, 0.7 / 255, 0));
    }

    private static double bilinear(byte[] pixels, int channel, double x, double y) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            int column = (int) Math.floor(x) + corner % 2;
            int row = (int) Math.floor(y) + corner / 2;
            double weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
            sum += weight * (pixels[4 * GRID.clamped(column, row) + channel] & 255);
        }
        return sum;
    }

    private static void blur(Job job) {
        float[] in = job.data.floats(4 * GRID.size(), 0, 1);
        float[] out = new float[in.length];
        job.image(in, GRID.width(), GRID.height());
        job.image(out, GRID.width(), GRID.height());
        job.launch("image_blur", GRID.tiles(8), in, out);
        job.check(() -> Expect.close(out, 1e-6, i -> {
            double sum = 0;
            for (int w = 0; w < 9; w++) {
                sum += in[4 * GRID.neighbour(i / 4, w % 3 - 1, w / 3 - 1) + i % 4];
            }
            return sum / 9;
        }));
    }
}
