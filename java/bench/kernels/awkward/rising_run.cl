#define LONGEST_SERIES 4096

// The length of each series' longest increasing subsequence. The array is sized for the worst case, which is rare.
__kernel void rising_run(__global const int *seriesStart, __global const int *values, __global int *lengths, int n)
{
    int series = get_global_id(0);
    if (series >= n) return;

    int tails[LONGEST_SERIES];
    int length = 0;
    for (int i = seriesStart[series]; i < seriesStart[series + 1]; i++) {
        int value = values[i];
        int place = length;
        while (place > 0 && tails[place - 1] >= value) place--;
        tails[place] = value;
        if (place == length) length++;
    }
    lengths[series] = length;
}
