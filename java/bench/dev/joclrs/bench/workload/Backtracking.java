package dev.joclrs.bench.workload;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Depth-first searches, whose length differs widely between work-items. */
final class Backtracking {
    static final List<Workload> ALL = List.of(
            new Workload("queens", Backtracking::queens),
            new Workload("subset_sum", Backtracking::subsetSum));

    private static final int SIDE = 12;

    /** The squares of the next row that are under attack. */
    private record Board(int columns, int rising, int falling) {
        Stream<Board> withAnotherQueen() {
            return IntStream.range(0, SIDE).map(column -> 1 << column)
                    .filter(queen -> (queen & (columns | rising | falling)) == 0)
                    .mapToObj(queen -> new Board(columns | queen, (rising | queen) << 1, (falling | queen) >> 1));
        }

        int solutions() {
            return Integer.bitCount(columns) == SIDE ? 1 : withAnotherQueen().mapToInt(Board::solutions).sum();
        }
    }

    private Backtracking() { }

    private static void queens(Job job) {
        List<Board> boards = List.of(new Board(0, 0, 0));
        for (int row = 0; row < 4; row++) {
            boards = boards.stream().flatMap(Board::withAnotherQueen).toList();
        }
        Board[] starts = boards.toArray(Board[]::new);
        int[] masks = Arrays.stream(starts)
                .flatMapToInt(board -> IntStream.of(board.columns, board.rising, board.falling)).toArray();
        int[] solutions = new int[starts.length];
        job.launch("awkward/queens", Range.covering(starts.length), masks, solutions, SIDE, starts.length);
        job.check(() -> Expect.equal(solutions, i -> starts[i].solutions()));
    }

    private static void subsetSum(Job job) {
        int n = 3001;
        int[] coins = Arrays.stream(job.data.ints(14, -9000, -500)).sorted().map(Math::abs).toArray();
        int[] remaining = IntStream.range(0, coins.length).map(k -> Arrays.stream(coins).skip(k).sum()).toArray();
        int[] amounts = job.data.ints(n, 1, remaining[0]);
        int[] payable = new int[n];
        job.launch("awkward/subset_sum", Range.covering(n), coins, remaining, amounts, payable, coins.length, n);
        job.check(() -> {
            int[] reachable = new int[remaining[0] + 1];
            reachable[0] = 1;
            for (int coin : coins) {
                for (int sum = remaining[0]; sum >= coin; sum--) {
                    reachable[sum] |= reachable[sum - coin];
                }
            }
            Expect.equal(payable, i -> reachable[amounts[i]]);
        });
    }
}
