package demo;

import java.nio.IntBuffer;

/** The scene: points on a rope of coloured strands, which is tied in a Lissajous knot. */
final class Knot {
    private static final int STRANDS = 7;
    private static final int RINGS = 14000;
    private static final int POINTS_PER_RING = 92;
    static final int POINTS = STRANDS * RINGS * POINTS_PER_RING;

    private static final double TURN = 2 * Math.PI;
    private static final double STEP = 1e-3;
    private static final int TWISTS = 17;
    private static final double DISTANCE = 12;
    private static final double ROPE_RADIUS = 0.125;
    private static final double STRAND_RADIUS = 0.052;
    private static final Vector TO_CAMERA = new Vector(0, 0, -1);
    private static final Vector LAMP = new Vector(-0.45, -0.7, -0.55).unit();
    private static final Vector HIGHLIGHT = LAMP.plus(TO_CAMERA, 1).unit();
    private static final int[] PALETTE = {0xffc857, 0xff7a45, 0xf2367a, 0x9b4dff, 0x3d7bff, 0x19d3da, 0x8af5b5};

    private Knot() { }

    /** Writes four words for each point: the float bits of x, y and z as the camera sees them, and its colour. */
    static void fill(IntBuffer points) {
        for (int ring = 0; ring < STRANDS * RINGS; ring++) {
            int strand = ring / RINGS;
            double t = TURN * (ring % RINGS) / RINGS;
            Vector centre = strand(strand, t);
            Vector along = strand(strand, t + STEP).plus(centre, -1).unit();
            Vector u = along.cross(centre.plus(rope(t), -1)).unit();
            Vector v = along.cross(u);
            for (int i = 0; i < POINTS_PER_RING; i++) {
                Vector normal = u.towards(v, TURN * i / POINTS_PER_RING);
                Vector point = centre.plus(normal, STRAND_RADIUS);
                points.put(bits(point.x)).put(bits(point.y)).put(bits(point.z));
                points.put(colour(t / TURN + 0.03 * strand, normal, point.z));
            }
        }
        points.rewind();
    }

    private static Vector rope(double t) {
        return new Vector(2.25 * Math.sin(2 * t), 1.14 * Math.sin(3 * t), DISTANCE + 0.42 * Math.cos(7 * t));
    }

    private static Vector strand(int strand, double t) {
        Vector centre = rope(t);
        Vector along = rope(t + STEP).plus(centre, -1).unit();
        Vector u = along.cross(TO_CAMERA).unit();
        Vector v = along.cross(u);
        return centre.plus(u.towards(v, TWISTS * t + TURN * strand / STRANDS), ROPE_RADIUS);
    }

    private static int colour(double hue, Vector normal, double distance) {
        double position = hue * PALETTE.length;
        int from = PALETTE[(int) position % PALETTE.length];
        int to = PALETTE[((int) position + 1) % PALETTE.length];
        double diffuse = 0.38 + 0.85 * Math.max(normal.dot(LAMP), 0) + 0.2 * Math.max(normal.y, 0);
        double facing = normal.dot(HIGHLIGHT);
        double gloss = facing < 0.85 ? 0 : 200 * Math.pow(facing, 50);
        double haze = 1.05 - 0.25 * (distance - DISTANCE);
        int colour = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            double paint = (from >> shift & 255) * (1 - position % 1) + (to >> shift & 255) * (position % 1);
            colour |= (int) Math.min((paint * diffuse + gloss) * haze, 255) << shift;
        }
        return colour;
    }

    private static int bits(double value) {
        return Float.floatToRawIntBits((float) value);
    }

    private static final class Vector {
        final double x;
        final double y;
        final double z;

        Vector(double x, double y, double z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        Vector plus(Vector other, double factor) {
            return new Vector(x + other.x * factor, y + other.y * factor, z + other.z * factor);
        }

        /** Turns by {@code angle} towards a vector that is perpendicular to this one. */
        Vector towards(Vector other, double angle) {
            return times(Math.cos(angle)).plus(other, Math.sin(angle));
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector cross(Vector other) {
            return new Vector(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
        }

        Vector unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }
}
