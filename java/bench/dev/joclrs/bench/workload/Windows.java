package dev.joclrs.bench.workload;

import java.util.List;

/** Windows whose indices come from floats or from a division, with {@code exp} and more divisions inside. */
final class Windows {
    static final List<Workload> ALL = List.of(
            new Workload("bilateral", Windows::bilateral),
            new Workload("magnify", Windows::magnify),
            new Workload("spot_centres", Windows::spotCentres));

    private Windows() { }

    private static void bilateral(Job job) {
        Grid grid = new Grid(301, 203);
        int radius = 3;
        float spaceSigma = 2;
        float valueSigma = 0.25f;
        float[] in = job.data.floats(grid.size(), 0, 1);
        float[] out = new float[grid.size()];
        job.launch("awkward/bilateral", Range.covering(grid.size()), in, out, grid.width(), grid.height(), radius,
                spaceSigma, valueSigma);
        job.check(() -> Expect.close(out, 1e-5, i -> {
            WeightedMean mean = new WeightedMean();
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    int j = grid.neighbour(i, dx, dy);
                    if (j == i + dy * grid.width() + dx) {
                        mean.add(in[j], gaussian(dx / spaceSigma, dy / spaceSigma)
                                * gaussian((in[j] - in[i]) / valueSigma, 0));
                    }
                }
            }
            return mean.value();
        }));
    }

    private static void magnify(Job job) {
        Grid grid = new Grid(101, 75);
        int zoom = 5;
        float reach = 2.3f;
        float[] in = job.data.floats(grid.size(), 0, 1);
        float[] out = new float[grid.size() * zoom * zoom];
        job.launch("awkward/magnify", Range.covering(out.length), in, out, grid.width(), grid.height(), zoom, reach);
        job.check(() -> Expect.close(out, 1e-4, i -> {
            double x = (i % (grid.width() * zoom) + 0.5) / zoom;
            double y = (i / (grid.width() * zoom) + 0.5) / zoom;
            WeightedMean mean = new WeightedMean();
            for (int v = (int) y - (int) reach; v <= (int) y + (int) reach; v++) {
                for (int u = (int) x - (int) reach; u <= (int) x + (int) reach; u++) {
                    double distance = Math.sqrt(Math.pow(u + 0.5 - x, 2) + Math.pow(v + 0.5 - y, 2));
                    mean.add(in[grid.clamped(u, v)], Math.exp(-distance) * Math.max(1 - distance / reach, 0));
                }
            }
            return mean.value();
        }));
    }

    private static void spotCentres(Job job) {
        int width = 600;
        int n = 40_009;
        float sigma = 1.9f;
        float[] image = job.data.floats(width * width, 0.1f, 1);
        float[] spots = job.data.floats(2 * n, 8, width - 8);
        float[] centres = new float[2 * n];
        job.launch("awkward/spot_centres", Range.covering(n), image, spots, centres, width, sigma, n);
        job.check(() -> Expect.close(centres, 1e-6, i -> {
            float x = spots[i & ~1];
            float y = spots[i | 1];
            WeightedMean mean = new WeightedMean();
            for (int v = (int) (y - 2 * sigma); v <= (int) (y + 2 * sigma); v++) {
                for (int u = (int) (x - 2 * sigma); u <= (int) (x + 2 * sigma); u++) {
                    mean.add(i % 2 == 0 ? u : v, image[v * width + u] * gaussian((u - x) / sigma, (v - y) / sigma));
                }
            }
            return mean.value();
        }));
    }

    private static double gaussian(double x, double y) {
        return Math.exp(-(x * x + y * y) / 2);
    }
}
