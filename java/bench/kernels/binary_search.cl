__kernel void binary_search(__global const int *sorted, int size, __global const int *keys, __global int *positions)
{
    int key = keys[get_global_id(0)];
    int low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    positions[get_global_id(0)] = low;
}
