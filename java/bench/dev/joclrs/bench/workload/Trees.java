package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Walks of spatial trees with a private stack. They are checked by searches that use no tree. */
final class Trees {
    static final List<Workload> ALL = List.of(
            new Workload("box_tree", Trees::boxTree),
            new Workload("kd_nearest", Trees::kdNearest));

    private static final int NODE_WORDS = 6;

    private Trees() { }

    private static void boxTree(Job job) {
        int n = 25_013;
        int[][] leaves = boxes(job.data, 4001, 150);
        int[][] queries = boxes(job.data, n, 400);
        int[] nodes = new int[NODE_WORDS * (2 * leaves.length - 1)];
        fillNodes(nodes, 0, leaves, 0);
        int[] hits = new int[n];
        job.launch("awkward/box_tree", Range.covering(n), nodes,
                Arrays.stream(queries).flatMapToInt(Arrays::stream).toArray(), hits, n);
        job.check(() -> Expect.equal(hits, i -> {
            int[] box = queries[i];
            int count = 0;
            for (int[] leaf : leaves) {
                count += leaf[0] <= box[2] & leaf[2] >= box[0] & leaf[1] <= box[3] & leaf[3] >= box[1] ? 1 : 0;
            }
            return count;
        }));
    }

    private static int[][] boxes(Data data, int count, int largest) {
        int[] corners = data.ints(2 * count, 0, 10_000);
        int[] sizes = data.ints(2 * count, 1, largest);
        return IntStream.range(0, count).map(i -> 2 * i).mapToObj(i -> new int[] {
            corners[i], corners[i + 1], corners[i] + sizes[i], corners[i + 1] + sizes[i + 1]}).toArray(int[][]::new);
    }

    /** Lays out the subtree over {@code leaves} in preorder, from {@code node} on. */
    private static void fillNodes(int[] nodes, int node, int[][] leaves, int axis) {
        int at = NODE_WORDS * node;
        if (leaves.length == 1) {
            System.arraycopy(leaves[0], 0, nodes, at, 4);
            nodes[at + 4] = -1;
            return;
        }
        Arrays.sort(leaves, Comparator.comparingInt(box -> box[axis]));
        int half = leaves.length / 2;
        int left = node + 1;
        int right = node + 2 * half;
        fillNodes(nodes, left, Arrays.copyOfRange(leaves, 0, half), 1 - axis);
        fillNodes(nodes, right, Arrays.copyOfRange(leaves, half, leaves.length), 1 - axis);
        for (int k = 0; k < 2; k++) {
            nodes[at + k] = Math.min(nodes[NODE_WORDS * left + k], nodes[NODE_WORDS * right + k]);
            nodes[at + k + 2] = Math.max(nodes[NODE_WORDS * left + k + 2], nodes[NODE_WORDS * right + k + 2]);
        }
        nodes[at + 4] = left;
        nodes[at + 5] = right;
    }

    private static void kdNearest(Job job) {
        int n = 20_011;
        float[][] tree = new float[5003][];
        Arrays.setAll(tree, i -> job.data.floats(3, 0, 100));
        arrange(tree, 0, tree.length, 0);
        float[] points = new float[3 * tree.length];
        for (int i = 0; i < points.length; i++) {
            points[i] = tree[i / 3][i % 3];
        }
        float[] queries = job.data.floats(3 * n, 0, 100);
        float[] nearest = new float[n];
        job.launch("awkward/kd_nearest", Range.covering(n), points, queries, nearest, tree.length, n);
        job.check(() -> Expect.close(nearest, 1e-5, i -> {
            double best = Double.MAX_VALUE;
            for (int p = 0; p < points.length; p += 3) {
                double dx = points[p] - queries[3 * i];
                double dy = points[p + 1] - queries[3 * i + 1];
                double dz = points[p + 2] - queries[3 * i + 2];
                double square = dx * dx + dy * dy + dz * dz;
                best = square < best ? square : best;
            }
            return best;
        }));
    }

    private static void arrange(float[][] points, int low, int high, int axis) {
        if (high - low > 1) {
            Arrays.sort(points, low, high, Comparator.comparingDouble(point -> point[axis]));
            arrange(points, low, (low + high) / 2, (axis + 1) % 3);
            arrange(points, (low + high) / 2 + 1, high, (axis + 1) % 3);
        }
    }
}
