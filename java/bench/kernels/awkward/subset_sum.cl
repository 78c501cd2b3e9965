#define MAX_COINS 24

// Searches depth first for coins that add up to each amount. remaining[k] is the sum of the coins from k on.
__kernel void subset_sum(__constant int *coins, __constant int *remaining, __global const int *amounts,
                         __global int *payable, int coinCount, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    int taken[MAX_COINS];
    int depth = 0, next = 0, owed = amounts[i];
    while (owed != 0) {
        if (next < coinCount && remaining[next] >= owed) {
            if (coins[next] <= owed) {
                taken[depth++] = next;
                owed -= coins[next];
            }
            next++;
        } else if (depth > 0) {
            next = taken[--depth];
            owed += coins[next++];
        } else {
            break;
        }
    }
    payable[i] = owed == 0;
}
