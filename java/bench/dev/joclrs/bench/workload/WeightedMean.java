package dev.joclrs.bench.workload;

/** What a normalised filter computes for one pixel. */
final class WeightedMean {
    private double sum;
    private double total;

    void add(double value, double weight) {
        sum += weight * value;
        total += weight;
    }

    double value() {
        return sum / total;
    }
}
