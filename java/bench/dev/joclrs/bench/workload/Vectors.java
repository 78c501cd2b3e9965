package dev.joclrs.bench.workload;

import java.util.List;

/** Work-items that have wide vectors of their own, or walk along two rows. */
final class Vectors {
    static final List<Workload> ALL = List.of(
            new Workload("gemm_float4", job -> product(job, "awkward/gemm_float4", 544, 4)),
            new Workload("gemm_float8", job -> product(job, "awkward/gemm_float8", 576, 8)),
            new Workload("blend_float16", Vectors::blend),
            new Workload("energy_float16", Vectors::energy),
            new Workload("gram_matrix", Vectors::gramMatrix),
            new Workload("pair_cosines", Vectors::pairCosines));

    private Vectors() { }

    private static void product(Job job, String kernel, int n, int block) {
        float[] a = job.data.floats(n * n, -1, 1);
        float[] b = job.data.floats(n * n, -1, 1);
        float[] c = new float[n * n];
        job.launch(kernel, Range.tiled(n / block, n / block, 8), a, b, c, n);
        job.check(() -> Expect.close(c, 1e-4, i -> Algebra.dot(a, i / n * n, b, i % n, n, n)));
    }

    private static void blend(Job job) {
        int n = 400_009;
        float weight = 0.3f;
        float[] a = job.data.floats(16 * n, -1, 1);
        float[] b = job.data.floats(16 * n, -1, 1);
        float[] out = new float[16 * n];
        job.launch("awkward/blend_float16", Range.covering(n), a, b, out, weight, n);
        job.check(() -> Expect.close(out, 1e-6, i -> Math.max(a[i] + weight * (b[i] - a[i]), 0)));
    }

    private static void energy(Job job) {
        int groups = 330;
        int fetches = 12;
        int size = Range.GROUP;
        float[] samples = job.data.floats(16 * groups * size * fetches, -1, 1);
        float[] energies = new float[groups * size];
        job.launch("awkward/energy_float16", Range.inGroups(groups, size), samples, energies, fetches);
        job.check(() -> Expect.close(energies, 1e-5, i -> {
            double sum = 0;
            for (int k = 0; k < fetches; k++) {
                int start = 16 * ((i / size * fetches + k) * size + i % size);
                sum += Algebra.dot(samples, start, samples, start, 1, 16);
            }
            return sum;
        }));
    }

    private static void gramMatrix(Job job) {
        int rows = 250;
        int length = 300;
        float decay = 0.5f;
        float[] a = job.data.floats(rows * length, -1, 1);
        float[] before = job.data.floats(rows * rows, -1, 1);
        float[] gram = before.clone();
        job.reset(gram);
        job.launch("awkward/gram_matrix", Range.tiled(rows, rows, 16), a, gram, decay, rows, length);
        job.check(() -> Expect.close(gram, 1e-4,
                i -> decay * before[i] + Algebra.dot(a, i / rows * length, a, i % rows * length, 1, length)));
    }

    private static void pairCosines(Job job) {
        int words = 5000;
        int length = 100;
        int n = 100_003;
        float[] embeddings = job.data.floats(words * length, -1, 1);
        int[] pairs = job.data.ints(2 * n, 0, words);
        float[] cosines = new float[n];
        job.launch("awkward/pair_cosines", Range.covering(n), embeddings, pairs, cosines, length, n);
        job.check(() -> Expect.close(cosines, 1e-5, i -> {
            int u = pairs[2 * i] * length;
            int v = pairs[2 * i + 1] * length;
            return Algebra.dot(embeddings, u, embeddings, v, 1, length)
                    / Math.sqrt(Algebra.dot(embeddings, u, embeddings, u, 1, length)
                            * Algebra.dot(embeddings, v, embeddings, v, 1, length));
        }));
    }
}
