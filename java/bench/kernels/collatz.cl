__kernel void collatz(__global int *steps)
{
    size_t i = get_global_id(0);
    ulong n = i + 1;
    int count = 0;
    while (n != 1) {
        if (n % 2 == 0) n /= 2;
        else n = 3 * n + 1;
        count++;
    }
    steps[i] = count;
}
