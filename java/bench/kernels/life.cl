__kernel void life(__global const int *cells, __global int *next, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (dx == 0 && dy == 0) continue;
            neighbours += cells[(y + dy + height) % height * width + (x + dx + width) % width];
        }
    }
    next[y * width + x] = neighbours == 3 || (neighbours == 2 && cells[y * width + x]);
}
