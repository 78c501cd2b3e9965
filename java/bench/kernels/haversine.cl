#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Kilometres from one place to each of the others. A place is its latitude and longitude in radians.
__kernel void haversine(__global const double2 *places, double latitude, double longitude, __global double *distances,
                        int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    double north = sin((places[i].x - latitude) / 2);
    double east = sin((places[i].y - longitude) / 2);
    double a = north * north + cos(latitude) * cos(places[i].x) * east * east;
    distances[i] = 2 * 6371.0 * atan2(sqrt(a), sqrt(1 - a));
}
