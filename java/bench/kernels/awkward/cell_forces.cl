#ifndef CELL_CAPACITY
#define CELL_CAPACITY 96
#endif

typedef struct { float x, y, z, charge; } Ion;
typedef struct { float x, y, z, energy; } Force;

// A group sums the screened forces on one cell's ions from those of the neighbouring cells.
__kernel void cell_forces(__global const Ion *ions, __global const int *cellStart, __global const int *neighbours,
                          __global Force *forces, int neighbourCount, float screening)
{
    __local Ion others[CELL_CAPACITY];
    int cell = get_group_id(0), lid = get_local_id(0), size = get_local_size(0);
    int first = cellStart[cell], n = cellStart[cell + 1] - first;
    __global Force *sums = forces + first;

    for (int k = 0; k < neighbourCount; k++) {
        int other = neighbours[cell * neighbourCount + k];
        int otherFirst = cellStart[other], m = cellStart[other + 1] - otherFirst;
        for (int w = lid; w < m; w += size) others[w] = ions[otherFirst + w];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int w = lid; w < n; w += size) {
            Ion own = ions[first + w];
            for (int j = 0; j < m; j++) {
                float dx = own.x - others[j].x, dy = own.y - others[j].y, dz = own.z - others[j].z;
                float energy = own.charge * others[j].charge * exp(-screening * (dx * dx + dy * dy + dz * dz));
                sums[w].x += energy * dx;
                sums[w].y += energy * dy;
                sums[w].z += energy * dz;
                sums[w].energy += energy;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
