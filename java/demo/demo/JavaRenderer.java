package demo;

import java.nio.IntBuffer;
import java.util.Arrays;

/** What render.cl computes, in plain Java on one thread. */
final class JavaRenderer {
    /** The size of the depth buffer, which has 2 x 2 samples for each pixel. */
    static final int WIDTH = 2560;
    static final int HEIGHT = 1440;
    static final int FOCAL_LENGTH = 5500;
    static final int DEPTH_UNITS = 1 << 16;
    static final int SHADOW_STEP = 7;
    static final int SHADOW_DEPTH = 5000;
    static final long EMPTY = -1;

    private static final int[] NIGHT = {5, 6, 14};
    private static final int[] GLOW = {26, 24, 52};

    private final long[] samples = new long[WIDTH * HEIGHT];

    int[] render(IntBuffer points) {
        Arrays.fill(samples, EMPTY);
        for (int i = 0; i < points.capacity(); i += 4) {
            project(Float.intBitsToFloat(points.get(i)), Float.intBitsToFloat(points.get(i + 1)),
                    Float.intBitsToFloat(points.get(i + 2)), points.get(i + 3));
        }
        int[] pixels = new int[samples.length / 4];
        Arrays.setAll(pixels, i -> shade(i % (WIDTH / 2), i / (WIDTH / 2)));
        return pixels;
    }

    private void project(float pointX, float pointY, float pointZ, int colour) {
        float scale = (float) ((double) FOCAL_LENGTH / pointZ);
        int x = (int) (pointX * scale + WIDTH / 2);
        int y = (int) (pointY * scale + HEIGHT / 2);
        if (x < 0 || y < 0 || x >= WIDTH - 1 || y >= HEIGHT - 1) {
            return;
        }
        long sample = (long) (pointZ * DEPTH_UNITS) << 32 | colour;
        for (int corner = 0; corner < 4; corner++) {
            int index = (y + corner / 2) * WIDTH + x + corner % 2;
            if (Long.compareUnsigned(sample, samples[index]) < 0) {
                samples[index] = sample;
            }
        }
    }

    private int shade(int pixelX, int pixelY) {
        int[] sum = new int[3];
        for (int corner = 0; corner < 4; corner++) {
            int x = pixelX * 2 + corner % 2;
            int y = pixelY * 2 + corner / 2;
            long sample = samples[y * WIDTH + x];
            int light = sample == EMPTY ? 0 : light(x, y, (int) (sample >> 32));
            for (int channel = 0; channel < 3; channel++) {
                int colour = (int) sample >> 16 - 8 * channel & 255;
                sum[channel] += sample == EMPTY ? backdrop(x, y, channel) : colour * light / 256;
            }
        }
        return sum[0] / 4 << 16 | sum[1] / 4 << 8 | sum[2] / 4;
    }

    private int light(int x, int y, int depth) {
        int shadow = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                int row = clamp(y + dy * SHADOW_STEP + dx, HEIGHT - 1);
                int column = clamp(x + dx * SHADOW_STEP - dy, WIDTH - 1);
                long other = samples[row * WIDTH + column];
                if (other != EMPTY) {
                    shadow += clamp(depth - (int) (other >> 32), SHADOW_DEPTH);
                }
            }
        }
        return Math.max(256 - shadow * 16 / SHADOW_DEPTH, 40);
    }

    private static int backdrop(int x, int y, int channel) {
        int dx = x - WIDTH / 2;
        int dy = y - HEIGHT / 2;
        int glow = Math.max(2048 - (dx * dx + 2 * dy * dy) / 1200, 0);
        return NIGHT[channel] + GLOW[channel] * (glow * glow) / (2048 * 2048);
    }

    private static int clamp(int value, int limit) {
        return Math.min(Math.max(value, 0), limit);
    }
}
