package dev.joclrs.bench.workload;

import java.util.List;

/** Records of nine doubles, which neighbouring work-items read at that stride. */
final class StridedDoubles {
    static final List<Workload> ALL = List.of(
            new Workload("lattice_flow", StridedDoubles::latticeFlow),
            new Workload("block_rows", StridedDoubles::blockRows));

    private StridedDoubles() { }

    private static void latticeFlow(Job job) {
        int width = 501;
        int height = 403;
        double relaxation = 1.2;
        double[] in = job.data.doubles(9 * width * height, 0.05, 0.2);
        double[] out = new double[in.length];
        job.launch("awkward/lattice_flow", Range.tiled(width, height, 16), in, out, width, height, relaxation);
        job.check(() -> {
            double[] expected = new double[in.length];
            for (int i = 0; i < in.length; i++) {
                int q = i % 9;
                int x = Math.floorMod(i / 9 % width - (q % 3 - 1), width);
                int y = Math.floorMod(i / 9 / width - (q / 3 - 1), height);
                expected[i] = in[9 * (y * width + x) + q];
            }
            for (int cell = 0; cell < in.length; cell += 9) {
                collide(expected, cell, relaxation);
            }
            Expect.close(out, 1e-12, i -> expected[i]);
        });
    }

    private static void collide(double[] populations, int cell, double relaxation) {
        double density = 0;
        double momentumX = 0;
        double momentumY = 0;
        for (int q = 0; q < 9; q++) {
            density += populations[cell + q];
            momentumX += (q % 3 - 1) * populations[cell + q];
            momentumY += (q / 3 - 1) * populations[cell + q];
        }
        double speedSquared = (momentumX * momentumX + momentumY * momentumY) / (density * density);
        for (int q = 0; q < 9; q++) {
            double share = (q % 3 == 1 ? 4 : 1) * (q / 3 == 1 ? 4 : 1) / 36.0;
            double along = ((q % 3 - 1) * momentumX + (q / 3 - 1) * momentumY) / density;
            double settled = share * density * (1 + 3 * along + 4.5 * along * along - 1.5 * speedSquared);
            populations[cell + q] += relaxation * (settled - populations[cell + q]);
        }
    }

    private static void blockRows(Job job) {
        int rows = 50_021;
        int perRow = 7;
        double[] blocks = job.data.doubles(9 * perRow * rows, -1, 1);
        int[] columns = job.data.ints(perRow * rows, 0, rows);
        double[] x = job.data.doubles(3 * rows, -1, 1);
        double[] y = new double[3 * rows];
        job.launch("awkward/block_rows", Range.covering(rows), blocks, columns, x, y, perRow, rows);
        job.check(() -> Expect.close(y, 1e-12, i -> {
            double sum = 0;
            for (int block = i / 3; block < columns.length; block += rows) {
                for (int c = 0; c < 3; c++) {
                    sum += blocks[9 * block + 3 * (i % 3) + c] * x[3 * columns[block] + c];
                }
            }
            return sum;
        }));
    }
}
