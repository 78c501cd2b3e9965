package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Random inputs, the same in every run. Upper bounds are exclusive. */
final class Data {
    private final SplittableRandom random = new SplittableRandom(1);

    float[] floats(int count, float low, float high) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = low + random.nextFloat() * (high - low);
        }
        return values;
    }

    double[] doubles(int count, double low, double high) {
        return random.doubles(count, low, high).toArray();
    }

    int[] ints(int count, int low, int high) {
        return random.ints(count, low, high).toArray();
    }

    /** Where each of {@code rows} rows of random length starts, and where the last one ends. */
    int[] starts(int rows, int shortest, int tooLong) {
        int[] starts = ints(rows + 1, shortest, tooLong);
        starts[0] = 0;
        Arrays.parallelPrefix(starts, Integer::sum);
        return starts;
    }

    long[] longs(int count) {
        return random.longs(count).toArray();
    }

    byte[] bytes(int count, int low, int high) {
        byte[] values = new byte[count];
        for (int i = 0; i < count; i++) {
            values[i] = (byte) random.nextInt(low, high);
        }
        return values;
    }
}
