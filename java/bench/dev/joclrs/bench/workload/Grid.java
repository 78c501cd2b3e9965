package dev.joclrs.bench.workload;

/** The shape of a row-major picture. */
record Grid(int width, int height) {
    int size() {
        return width * height;
    }

    Range tiles(int tile) {
        return Range.tiled(width, height, tile);
    }

    /** The index of a pixel, with the edges repeated outwards. */
    int clamped(int x, int y) {
        return Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1);
    }

    int neighbour(int index, int dx, int dy) {
        return clamped(index % width + dx, index / width + dy);
    }
}
