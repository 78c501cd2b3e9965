package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/** The 64-bit atom_min. Each run starts from reset cells, or no key would ever lower one. */
final class AtomicMinimum {
    private static final int KEYS = 2_000_003;
    private static final int CELLS = 250_000;

    static final List<Workload> ALL = List.of(
            new Workload("atom_min_random", job -> oneAddress(job, job.data.longs(KEYS))),
            new Workload("atom_min_falling", job -> oneAddress(job, LongStream.range(0, KEYS).map(i -> -i).toArray())),
            new Workload("atom_min_scattered", AtomicMinimum::scattered),
            new Workload("atom_min_result_used", AtomicMinimum::resultUsed),
            new Workload("atom_min_edges", AtomicMinimum::alongEdges),
            new Workload("atom_min_local", AtomicMinimum::inLocalMemory));

    private AtomicMinimum() { }

    private static void oneAddress(Job job, long[] keys) {
        long[] least = empty(1);
        job.reset(least);
        job.launch("atom_min:one_address", Range.covering(KEYS), keys, least, KEYS);
        job.check(() -> expectMinima(least, keys, i -> 0));
    }

    private static void scattered(Job job) {
        long[] keys = job.data.longs(KEYS);
        int[] cells = job.data.ints(KEYS, 0, CELLS);
        long[] least = empty(CELLS);
        job.reset(least);
        job.launch("atom_min:scattered", Range.covering(KEYS), keys, cells, least, KEYS);
        job.check(() -> expectMinima(least, keys, i -> cells[i]));
    }

    private static void resultUsed(Job job) {
        // The cells start with random values, so that some keys can lower nothing in any order.
        long[] keys = job.data.longs(KEYS);
        int[] cells = job.data.ints(KEYS, 0, CELLS);
        long[] first = job.data.longs(CELLS);
        long[] least = first.clone();
        int[] lowered = new int[KEYS];
        job.reset(least);
        job.launch("atom_min:result_used", Range.covering(KEYS), keys, cells, least, lowered, KEYS);
        job.check(() -> {
            Expect.equal(least, minima(first, keys, i -> cells[i]));
            // Between these two cases, the answer depends on the order.
            Expect.equal(lowered,
                    i -> keys[i] >= first[cells[i]] ? 0 : keys[i] == least[cells[i]] ? 1 : lowered[i] & 1);
        });
    }

    private static void alongEdges(Job job) {
        int[] firstEdge = job.data.ints(CELLS + 1, 0, 13);
        firstEdge[0] = 0;
        Arrays.parallelPrefix(firstEdge, Integer::sum);
        int[] targets = job.data.ints(firstEdge[CELLS], 0, CELLS);
        int[] weights = job.data.ints(targets.length, 1, 1000);
        long[] distances = Arrays.stream(job.data.longs(CELLS)).map(random -> random >>> 24).toArray();
        long[] least = empty(CELLS);
        job.reset(least);
        job.launch("atom_min:along_edges", Range.covering(CELLS), firstEdge, targets, weights, distances, least, CELLS);
        job.check(() -> {
            long[] keys = new long[targets.length];
            for (int node = 0; node < CELLS; node++) {
                for (int edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
                    keys[edge] = distances[node] + weights[edge];
                }
            }
            expectMinima(least, keys, edge -> targets[edge]);
        });
    }

    private static void inLocalMemory(Job job) {
        long[] keys = job.data.longs(KEYS);
        long[] least = new long[Range.groups(KEYS)];
        job.launch("atom_min:in_local_memory", Range.covering(KEYS), keys, least, KEYS);
        job.check(() -> expectMinima(least, keys, i -> i / Range.GROUP));
    }

    private static long[] empty(int cells) {
        long[] least = new long[cells];
        Arrays.fill(least, Long.MAX_VALUE);
        return least;
    }

    private static void expectMinima(long[] least, long[] keys, IntUnaryOperator cellOf) {
        Expect.equal(least, minima(empty(least.length), keys, cellOf));
    }

    private static long[] minima(long[] first, long[] keys, IntUnaryOperator cellOf) {
        long[] least = first.clone();
        for (int i = 0; i < keys.length; i++) {
            int cell = cellOf.applyAsInt(i);
            least[cell] = Math.min(least[cell], keys[i]);
        }
        return least;
    }
}
