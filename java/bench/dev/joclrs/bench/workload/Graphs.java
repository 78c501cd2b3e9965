package dev.joclrs.bench.workload;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Sparse frontiers and short sparse rows. */
final class Graphs {
    static final List<Workload> ALL = List.of(
            new Workload("frontier", Graphs::frontier),
            new Workload("page_rank", Graphs::pageRank));

    private Graphs() { }

    private static void frontier(Job job) {
        int n = 250_007;
        int depth = 14;
        int[] edgeStart = job.data.starts(n, 1, 6);
        int[] targets = job.data.ints(edgeStart[n], 0, n);
        int[][] levels = new int[2][n];
        Arrays.fill(levels[0], 1, n, -1);
        Arrays.fill(levels[1], -1);
        int[] expected = levels[0].clone();
        job.reset(levels[0]);
        job.reset(levels[1]);
        for (int level = 0; level < depth; level++) {
            job.launch("awkward/frontier", Range.covering(n), edgeStart, targets, levels[level % 2],
                    levels[1 - level % 2], level, n);
        }
        job.check(() -> {
            for (Queue<Integer> queue = new ArrayDeque<>(List.of(0)); !queue.isEmpty();) {
                int vertex = queue.remove();
                for (int edge = edgeStart[vertex]; edge < edgeStart[vertex + 1]; edge++) {
                    if (expected[vertex] < depth && expected[targets[edge]] < 0) {
                        expected[targets[edge]] = expected[vertex] + 1;
                        queue.add(targets[edge]);
                    }
                }
            }
            Expect.equal(levels[0], i -> expected[i] % 2 == 0 ? expected[i] : -1);
            Expect.equal(levels[1], i -> expected[i] % 2 == 1 ? expected[i] : -1);
        });
    }

    private static void pageRank(Job job) {
        int n = 300_007;
        float damping = 0.85f;
        // The inverse of a uniform number has a power law's long tail.
        int[] linkStart = Arrays.stream(job.data.doubles(n + 1, 0.002, 1.5)).mapToInt(u -> (int) (1 / u)).toArray();
        linkStart[0] = 0;
        Arrays.parallelPrefix(linkStart, Integer::sum);
        int[] sources = job.data.ints(linkStart[n], 0, n);
        int[] outDegree = new int[n];
        Arrays.stream(sources).forEach(page -> outDegree[page]++);
        float[] rank = job.data.floats(n, 0, 2);
        float[] next = new float[n];
        job.launch("awkward/page_rank", Range.covering(n), linkStart, sources, outDegree, rank, next, damping, n);
        job.check(() -> Expect.close(next, 1e-5, page -> 1 - damping + damping
                * Arrays.stream(sources, linkStart[page], linkStart[page + 1])
                        .mapToDouble(source -> rank[source] / outDegree[source]).sum()));
    }
}
