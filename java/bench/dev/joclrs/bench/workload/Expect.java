package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** Compares every element of a result with plain Java's. A tolerance is relative above 1, and absolute below. */
final class Expect {
    private Expect() { }

    static void close(float[] actual, double tolerance, IntToDoubleFunction expected) {
        compare(actual.length, i -> actual[i], expected, tolerance, 0);
    }

    static void close(double[] actual, double tolerance, IntToDoubleFunction expected) {
        compare(actual.length, i -> actual[i], expected, tolerance, 0);
    }

    static void equal(int[] actual, IntUnaryOperator expected) {
        compare(actual.length, i -> actual[i], expected::applyAsInt, 0, 0);
    }

    static void equal(byte[] actual, IntUnaryOperator expected) {
        compare(actual.length, i -> actual[i] & 255, expected::applyAsInt, 0, 0);
    }

    static void equal(long[] actual, long[] expected) {
        int i = Arrays.mismatch(actual, expected);
        if (i >= 0) {
            throw new AssertionError("element " + i + " is " + actual[i] + ", not " + expected[i]);
        }
    }

    /** For pictures with edges, where a permitted rounding flips a branch: one pixel in 500 may differ. */
    static void mostlyClose(int count, IntToDoubleFunction actual, double tolerance, IntToDoubleFunction expected) {
        compare(count, actual, expected, tolerance, count / 500);
    }

    static void compare(int count, IntToDoubleFunction actual, IntToDoubleFunction expected, double tolerance,
            int outliers) {
        int wrong = 0;
        for (int i = 0; i < count; i++) {
            double got = actual.applyAsDouble(i);
            double want = expected.applyAsDouble(i);
            boolean close = Math.abs(got - want) <= tolerance * Math.max(1, Math.abs(want));
            if (!close && ++wrong > outliers) {
                throw new AssertionError("element " + i + " is " + got + ", not " + want);
            }
        }
    }
}
