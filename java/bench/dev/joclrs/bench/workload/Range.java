package dev.joclrs.bench.workload;

/** An index space. A height of 0 makes it one-dimensional, and a group width of 0 leaves the groups to the runtime. */
record Range(int width, int height, int groupWidth, int groupHeight) {
    static final int GROUP = 256;

    static Range exactly(int size) {
        return exactly(size, 0);
    }

    static Range exactly(int width, int height) {
        return new Range(width, height, 0, 0);
    }

    /** Rounds up to whole groups of {@link #GROUP} work-items. */
    static Range covering(int size) {
        return new Range(roundUp(size, GROUP), 0, GROUP, 0);
    }

    static Range inGroups(int groups, int groupSize) {
        return new Range(groups * groupSize, 0, groupSize, 0);
    }

    /** Rounds up to whole square groups. */
    static Range tiled(int width, int height, int tile) {
        return new Range(roundUp(width, tile), roundUp(height, tile), tile, tile);
    }

    static int groups(int size) {
        return roundUp(size, GROUP) / GROUP;
    }

    private static int roundUp(int size, int multiple) {
        return (size + multiple - 1) / multiple * multiple;
    }
}
