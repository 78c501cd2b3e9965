package dev.joclrs.bench.workload;

import java.util.List;
import java.util.stream.IntStream;

/** Compute-bound loops, most of them divergent. */
final class Simulations {
    static final List<Workload> ALL = List.of(
            new Workload("nbody", Simulations::nbody),
            new Workload("mandelbrot", Simulations::mandelbrot),
            new Workload("raycast", Simulations::raycast),
            new Workload("collatz", Simulations::collatz),
            new Workload("primes", Simulations::primes),
            new Workload("monte_carlo", Simulations::monteCarlo));

    private Simulations() { }

    private static void nbody(Job job) {
        int n = 4090;
        float softening = 0.05f;
        float[] bodies = job.data.floats(4 * n, 0, 4);
        float[] accelerations = new float[4 * n];
        job.launch("nbody", Range.covering(n), bodies, accelerations, softening, n);
        job.check(() -> {
            double[] expected = new double[4 * n];
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    Vector d = Vector.at(bodies, j).plus(Vector.at(bodies, i), -1);
                    double square = d.dot(d) + softening;
                    double pull = bodies[4 * j + 3] / (square * Math.sqrt(square));
                    expected[4 * i] += d.x * pull;
                    expected[4 * i + 1] += d.y * pull;
                    expected[4 * i + 2] += d.z * pull;
                }
            }
            Expect.close(accelerations, 2e-3, i -> expected[i]);
        });
    }

    private static void mandelbrot(Job job) {
        Grid grid = new Grid(1000, 750);
        float step = 0.0032f;
        int limit = 200;
        int[] counts = new int[grid.size()];
        job.launch("mandelbrot", grid.tiles(8), counts, grid.width(), grid.height(), step, limit);
        job.check(() -> Expect.mostlyClose(counts.length, i -> counts[i], 0, i -> {
            float cx = -2.2f + i % grid.width() * step;
            float cy = -1.2f + i / grid.width() * step;
            int count = 0;
            for (float x = 0, y = 0; count < limit && x * x + y * y < 4; count++) {
                float next = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next;
            }
            return count;
        }));
    }

    private static void raycast(Job job) {
        Grid grid = new Grid(600, 450);
        int count = 40;
        float[] spheres = job.data.floats(4 * count, -1, 1);
        for (int i = 3; i < spheres.length; i += 4) {
            spheres[i] = 0.2f + 0.1f * spheres[i];
        }
        float[] image = new float[grid.size()];
        job.launch("raycast", grid.tiles(16), spheres, count, image, grid.width(), grid.height());
        job.check(() -> Expect.mostlyClose(image.length, i -> image[i], 1e-3, i -> brightness(spheres,
                new Vector(i % grid.width() - grid.width() / 2, i / grid.width() - grid.height() / 2, grid.width()))));
    }

    private static double brightness(float[] spheres, Vector direction) {
        Vector light = new Vector(0.48, 0.64, -0.6);
        Hit hit = nearest(spheres, new Vector(0, 0, -3), direction.unit());
        if (hit == null) {
            return 0;
        }
        boolean lit = nearest(spheres, hit.point, light) == null;
        return 0.1 + (lit ? Math.max(hit.point.plus(hit.centre, -1).unit().dot(light), 0) : 0);
    }

    private static Hit nearest(float[] spheres, Vector origin, Vector direction) {
        Hit hit = null;
        for (int i = 0; i < spheres.length / 4; i++) {
            Vector offset = Vector.at(spheres, i).plus(origin, -1);
            double b = offset.dot(direction);
            double t = b - Math.sqrt(b * b - offset.dot(offset) + Math.pow(spheres[4 * i + 3], 2));
            if (t > 0.01 && (hit == null || t < hit.reach)) {
                hit = new Hit(t, origin.plus(direction, t), Vector.at(spheres, i));
            }
        }
        return hit;
    }

    private static void collatz(Job job) {
        int[] steps = new int[150_000];
        job.launch("collatz", Range.exactly(steps.length), (Object) steps);
        job.check(() -> Expect.equal(steps, i -> {
            int count = 0;
            for (long n = i + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
                count++;
            }
            return count;
        }));
    }

    private static void primes(Job job) {
        int[] isPrime = new int[150_000];
        job.launch("primes", Range.exactly(isPrime.length), (Object) isPrime);
        job.check(() -> Expect.equal(isPrime,
                n -> n >= 2 && IntStream.rangeClosed(2, (int) Math.sqrt(n)).allMatch(d -> n % d != 0) ? 1 : 0));
    }

    private static void monteCarlo(Job job) {
        int n = 20_011;
        int darts = 500;
        int[] seeds = job.data.ints(n, 1, Integer.MAX_VALUE);
        int[] hits = new int[n];
        job.launch("monte_carlo", Range.covering(n), seeds, hits, darts, n);
        job.check(() -> Expect.equal(hits, i -> {
            int inside = 0;
            for (int dart = 0, state = seeds[i]; dart < darts; dart++) {
                state = xorshift(state);
                int x = state >>> 21;
                state = xorshift(state);
                int y = state >>> 21;
                inside += x * x + y * y < 2048 * 2048 ? 1 : 0;
            }
            return inside;
        }));
    }

    private static int xorshift(int state) {
        state ^= state << 13;
        state ^= state >>> 17;
        return state ^ state << 5;
    }

    private record Hit(double reach, Vector point, Vector centre) { }

    private record Vector(double x, double y, double z) {
        static Vector at(float[] float4s, int index) {
            return new Vector(float4s[4 * index], float4s[4 * index + 1], float4s[4 * index + 2]);
        }

        Vector plus(Vector other, double factor) {
            return new Vector(x + other.x * factor, y + other.y * factor, z + other.z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector unit() {
            return new Vector(0, 0, 0).plus(this, 1 / Math.sqrt(dot(this)));
        }
    }
}
