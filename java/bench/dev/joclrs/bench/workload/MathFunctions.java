package dev.joclrs.bench.workload;

import java.util.List;

/** Kernels that spend their time in the math library, in float and in double. */
final class MathFunctions {
    static final List<Workload> ALL = List.of(
            new Workload("black_scholes", MathFunctions::blackScholes),
            new Workload("dft", MathFunctions::dft),
            new Workload("tone_map", MathFunctions::toneMap),
            new Workload("haversine", MathFunctions::haversine),
            new Workload("log_loss", MathFunctions::logLoss));

    private MathFunctions() { }

    private static void blackScholes(Job job) {
        int n = 500_009;
        float rate = 0.02f;
        float volatility = 0.3f;
        float[] prices = job.data.floats(n, 5, 30);
        float[] strikes = job.data.floats(n, 1, 100);
        float[] years = job.data.floats(n, 0.25f, 10);
        float[] calls = new float[n];
        job.launch("black_scholes", Range.covering(n), prices, strikes, years, calls, rate, volatility, n);
        job.check(() -> Expect.close(calls, 2e-5, i -> {
            double spread = volatility * Math.sqrt(years[i]);
            double d = (Math.log(prices[i] / strikes[i]) + rate * years[i]) / spread + spread / 2;
            return prices[i] * normal(d) - strikes[i] * Math.exp(-rate * years[i]) * normal(d - spread);
        }));
    }

    private static double normal(double d) {
        double k = 1 / (1 + 0.2316419 * Math.abs(d));
        double series = 0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)));
        double tail = 0.39894228 * Math.exp(-0.5 * d * d) * k * series;
        return d > 0 ? 1 - tail : tail;
    }

    private static void dft(Job job) {
        int n = 1500;
        float[] signal = job.data.floats(n, -1, 1);
        float[] spectrum = new float[2 * n];
        job.launch("dft", Range.covering(n), signal, spectrum, n);
        job.check(() -> Expect.close(spectrum, 2e-4, i -> {
            double sum = 0;
            for (int t = 0; t < n; t++) {
                double angle = -2 * Math.PI * (i / 2 * t % n) / n;
                sum += signal[t] * (i % 2 == 0 ? Math.cos(angle) : Math.sin(angle));
            }
            return sum;
        }));
    }

    private static void toneMap(Job job) {
        int n = 600 * 450;
        float[] radiance = job.data.floats(4 * n, 0.01f, 4);
        float[] display = new float[4 * n];
        job.launch("tone_map", Range.exactly(n), radiance, display, 1.5f, 2.2f);
        job.check(() -> Expect.close(display, 1e-5, i -> Math.pow(1 - Math.exp(-1.5 * radiance[i]), 1 / 2.2)));
    }

    private static void haversine(Job job) {
        int n = 300_007;
        double latitude = 0.9;
        double longitude = 0.2;
        double[] places = job.data.doubles(2 * n, -1.5, 1.5);
        double[] distances = new double[n];
        job.launch("haversine", Range.covering(n), places, latitude, longitude, distances, n);
        job.check(() -> Expect.close(distances, 1e-12, i -> {
            double north = Math.sin((places[2 * i] - latitude) / 2);
            double east = Math.sin((places[2 * i + 1] - longitude) / 2);
            double a = north * north + Math.cos(latitude) * Math.cos(places[2 * i]) * east * east;
            return 2 * 6371 * Math.atan2(Math.sqrt(a), Math.sqrt(1 - a));
        }));
    }

    private static void logLoss(Job job) {
        int n = 500_000;
        double[] scores = job.data.doubles(n, -5, 5);
        int[] labels = job.data.ints(n, 0, 2);
        double[] losses = new double[n];
        job.launch("log_loss", Range.exactly(n), scores, labels, losses);
        job.check(() -> Expect.close(losses, 1e-12,
                i -> Math.log(1 + Math.exp(labels[i] == 1 ? -scores[i] : scores[i]))));
    }
}
