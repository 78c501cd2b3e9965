package demo;

import static com.jogamp.opencl.CLMemory.Mem.READ_ONLY;
import static com.jogamp.opencl.CLMemory.Mem.READ_WRITE;
import static com.jogamp.opencl.CLMemory.Mem.USE_BUFFER;
import static com.jogamp.opencl.CLMemory.Mem.WRITE_ONLY;
import static com.jogamp.opencl.CLProgram.define;
import static demo.JavaRenderer.HEIGHT;
import static demo.JavaRenderer.WIDTH;

import com.jogamp.common.nio.Buffers;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLMemory;
import com.jogamp.opencl.CLProgram;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** An ordinary JOCL program: it draws a cloud of points through a 64-bit atom_min depth buffer. */
public final class Demo {
    private static final int GROUP_SIZE = 256;
    private static final int FRAMES = 3;

    private final CountDownLatch liveBuffers = new CountDownLatch(3);

    private Demo() { }

    /** Writes the picture to the file that the first argument names. */
    public static void main(String[] args) throws IOException, InterruptedException {
        IntBuffer points = Buffers.newDirectIntBuffer(Knot.POINTS * 4);
        Knot.fill(points);
        System.out.printf("Scene:      %,d points on %d x %d samples%n", Knot.POINTS, WIDTH, HEIGHT);

        int[] expected = timed("Plain Java:", () -> new JavaRenderer().render(points));
        int[] pixels = new Demo().render(points);
        long wrong = IntStream.range(0, pixels.length).filter(i -> pixels[i] != expected[i]).count();
        if (wrong != 0) {
            throw new IllegalStateException(wrong + " pixels differ from plain Java's");
        }
        System.out.printf("Checked:    all %,d pixels equal plain Java's%n", pixels.length);

        File file = new File(args.length > 0 ? args[0] : "demo.png");
        BufferedImage image = new BufferedImage(WIDTH / 2, HEIGHT / 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, WIDTH / 2, HEIGHT / 2, pixels, 0, WIDTH / 2);
        ImageIO.write(image, "png", file);
        System.out.println("Wrote:      " + file);
    }

    private int[] render(IntBuffer scene) throws IOException, InterruptedException {
        int[] picture;
        CLContext context = CLContext.create();
        try {
            CLDevice device = context.getMaxFlopsDevice();
            System.out.println("Device:     " + device.getName() + " (" + device.getPlatform().getName() + ")");
            CLCommandQueue queue = device.createCommandQueue();
            CLProgram program = build(context);

            CLBuffer<IntBuffer> points = context.createBuffer(scene, READ_ONLY, USE_BUFFER);
            CLBuffer<LongBuffer> samples = context.createLongBuffer(WIDTH * HEIGHT, READ_WRITE);
            CLBuffer<IntBuffer> pixels = context.createIntBuffer(WIDTH * HEIGHT / 4, WRITE_ONLY);
            watch("points", points);
            watch("samples", samples);
            watch("pixels", pixels);
            for (int i = 0; i < WIDTH * HEIGHT; i++) {
                samples.getBuffer().put(i, JavaRenderer.EMPTY);
            }

            CLKernel project = program.createCLKernel("project").putArg(points).putArg(Knot.POINTS).putArg(samples);
            CLKernel shade = program.createCLKernel("shade").putArgs(samples, pixels);
            int workItems = (Knot.POINTS + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
            picture = timed("OpenCL:", () -> {
                queue.putWriteBuffer(samples, false)
                        .put1DRangeKernel(project, 0, workItems, GROUP_SIZE)
                        .put2DRangeKernel(shade, 0, 0, WIDTH / 2, HEIGHT / 2, 0, 0)
                        .putReadBuffer(pixels, true);
                int[] frame = new int[WIDTH * HEIGHT / 4];
                pixels.getBuffer().duplicate().get(frame);
                return frame;
            });
        } finally {
            context.release();
        }
        if (!liveBuffers.await(1, TimeUnit.MINUTES)) {
            throw new IllegalStateException(liveBuffers.getCount() + " destructor callbacks never came");
        }
        return picture;
    }

    private static CLProgram build(CLContext context) throws IOException {
        try (InputStream source = Demo.class.getResourceAsStream("render.cl")) {
            return context.createProgram(source).build(
                    define("WIDTH", WIDTH),
                    define("HEIGHT", HEIGHT),
                    define("FOCAL_LENGTH", JavaRenderer.FOCAL_LENGTH),
                    define("DEPTH_UNITS", JavaRenderer.DEPTH_UNITS),
                    define("SHADOW_STEP", JavaRenderer.SHADOW_STEP),
                    define("SHADOW_DEPTH", JavaRenderer.SHADOW_DEPTH));
        }
    }

    private void watch(String name, CLMemory<?> buffer) {
        long bytes = buffer.getCLSize();
        buffer.registerDestructorCallback(freed -> {
            System.out.printf("Freed:      %s, %,d bytes (destructor callback)%n", name, bytes);
            liveBuffers.countDown();
        });
    }

    /** Draws a few frames, since the first includes compiling on both sides, and prints the best time. */
    private static int[] timed(String label, Supplier<int[]> frame) {
        int[] pixels = null;
        long best = Long.MAX_VALUE;
        for (int i = 0; i < FRAMES; i++) {
            long start = System.nanoTime();
            pixels = frame.get();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.printf("%-11s %.0f ms a frame (best of %d)%n", label, best / 1e6, FRAMES);
        return pixels;
    }
}
