#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// A matrix times a vector. Each group takes 64 rows, and its sub-groups take those in turn, whatever their size.
kernel void sub_group_rows(global const float* matrix, global const float* vector, global float* out, int columns) {
    int first = 64 * get_group_id(0);
    for (int row = first + get_sub_group_id(); row < first + 64; row += get_num_sub_groups()) {
        float sum = 0;
        for (int k = get_sub_group_local_id(); k < columns; k += get_sub_group_size())
            sum += matrix[row * columns + k] * vector[k];
        sum = sub_group_reduce_add(sum);
        if (get_sub_group_local_id() == 0) out[row] = sum;
    }
}
