#define MAX_BOARD 16

// Counts the ways to finish a board. A start holds the columns and the two kinds of diagonal that are under attack.
__kernel void queens(__global const uint *starts, __global int *solutions, int side, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    uint board = (1u << side) - 1;
    uint columns[MAX_BOARD], rising[MAX_BOARD], falling[MAX_BOARD], untried[MAX_BOARD];
    columns[0] = starts[3 * i];
    rising[0] = starts[3 * i + 1];
    falling[0] = starts[3 * i + 2];
    untried[0] = board & ~(columns[0] | rising[0] | falling[0]);

    int found = 0;
    for (int depth = 0; depth >= 0;) {
        if (untried[depth] == 0) {
            depth--;
            continue;
        }
        uint queen = untried[depth] & -untried[depth];
        untried[depth] ^= queen;
        if ((columns[depth] | queen) == board) {
            found++;
            continue;
        }
        columns[depth + 1] = columns[depth] | queen;
        rising[depth + 1] = (rising[depth] | queen) << 1;
        falling[depth + 1] = (falling[depth] | queen) >> 1;
        depth++;
        untried[depth] = board & ~(columns[depth] | rising[depth] | falling[depth]);
    }
    solutions[i] = found;
}
