/* The manual's example of a faulty kernel: it lets in one row too many. */
kernel void blur(global const float *in, global float *out, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y > height) {
        return;
    }

    float sum = 0;
    for (int row = y - RADIUS; row <= y + RADIUS; row++) {
        sum += in[clamp(row, 0, height - 1) * width + x];
    }

    out[y * width + x] = sum / (2 * RADIUS + 1);
}
