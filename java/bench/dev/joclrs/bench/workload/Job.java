package dev.joclrs.bench.workload;

import com.jogamp.common.nio.Buffers;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLImage2d;
import com.jogamp.opencl.CLImageFormat;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLMemory;
import com.jogamp.opencl.CLProgram;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A workload on a device. Java arrays stand for memory objects: each is copied to the device when a launch first
 * names it, and copied back before the check. Running a job again gives the same result.
 */
public final class Job implements AutoCloseable {
    /** An argument that asks for local memory. */
    record Local(int bytes) { }

    final Data data = new Data();

    private final CLContext context = CLContext.create();
    private final CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
    private final Map<Object, CLMemory<ByteBuffer>> memories = new IdentityHashMap<>();
    private final Map<String, CLProgram> programs = new HashMap<>();
    private final List<Runnable> commands = new ArrayList<>();
    private Runnable check;

    public Job(Workload workload) {
        workload.plan().accept(this);
    }

    /** The text of {@code kernels/<file>.cl}. */
    public static String source(String file) {
        try (InputStream text = Job.class.getResourceAsStream("/kernels/" + file + ".cl")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void run() {
        commands.forEach(Runnable::run);
        queue.finish();
    }

    /** Throws unless the last run's result is right. */
    public void verify() {
        memories.forEach((array, memory) -> {
            if (memory instanceof CLImage2d<ByteBuffer> image) {
                queue.putReadImage(image, true);
            } else {
                queue.putReadBuffer((CLBuffer<ByteBuffer>) memory, true);
            }
            copyBack(memory.getBuffer(), array);
        });
        check.run();
    }

    @Override
    public void close() {
        context.release();
    }

    /** Adds a launch of {@code file:kernel}, or of the kernel that is named like its file. */
    void launch(String name, Range range, Object... arguments) {
        CLKernel kernel = programs.computeIfAbsent(name.split(":")[0],
                file -> context.createProgram(source(file)).build()).createCLKernel(name.replaceFirst(".*[:/]", ""));
        for (Object argument : arguments) {
            if (argument instanceof Integer value) {
                kernel.putArg(value);
            } else if (argument instanceof Float value) {
                kernel.putArg(value);
            } else if (argument instanceof Double value) {
                kernel.putArg(value);
            } else if (argument instanceof Local local) {
                kernel.putNullArg(local.bytes);
            } else {
                kernel.putArg(memories.computeIfAbsent(argument, this::upload));
            }
        }
        commands.add(range.height() == 0
                ? () -> queue.put1DRangeKernel(kernel, 0, range.width(), range.groupWidth())
                : () -> queue.put2DRangeKernel(kernel, 0, 0, range.width(), range.height(),
                        range.groupWidth(), range.groupHeight()));
    }

    /** Adds a copy that gives an accumulator its first contents back. */
    void reset(Object array) {
        CLBuffer<ByteBuffer> first = upload(array);
        CLBuffer<ByteBuffer> accumulator = upload(array);
        memories.put(array, accumulator);
        commands.add(() -> queue.putCopyBuffer(first, accumulator));
    }

    /** Makes {@code pixels} stand for an RGBA image: of floats, or of normalised bytes. */
    void image(Object pixels, int width, int height) {
        CLImageFormat format = new CLImageFormat(CLImageFormat.ChannelOrder.RGBA,
                pixels instanceof float[] ? CLImageFormat.ChannelType.FLOAT : CLImageFormat.ChannelType.UNORM_INT8);
        CLImage2d<ByteBuffer> image = context.createImage2d(direct(pixels), width, height, format);
        queue.putWriteImage(image, true);
        memories.put(pixels, image);
    }

    void check(Runnable comparison) {
        check = comparison;
    }

    private CLBuffer<ByteBuffer> upload(Object array) {
        CLBuffer<ByteBuffer> buffer = context.createBuffer(direct(array));
        queue.putWriteBuffer(buffer, true);
        return buffer;
    }

    private static ByteBuffer direct(Object array) {
        int elementSize = array instanceof byte[] ? 1 : array instanceof int[] || array instanceof float[] ? 4 : 8;
        ByteBuffer bytes = Buffers.newDirectByteBuffer(Array.getLength(array) * elementSize);
        if (array instanceof byte[] values) {
            bytes.put(0, values);
        } else if (array instanceof int[] values) {
            bytes.asIntBuffer().put(values);
        } else if (array instanceof long[] values) {
            bytes.asLongBuffer().put(values);
        } else if (array instanceof float[] values) {
            bytes.asFloatBuffer().put(values);
        } else {
            bytes.asDoubleBuffer().put((double[]) array);
        }
        return bytes;
    }

    private static void copyBack(ByteBuffer bytes, Object array) {
        if (array instanceof byte[] values) {
            bytes.get(0, values);
        } else if (array instanceof int[] values) {
            bytes.asIntBuffer().get(values);
        } else if (array instanceof long[] values) {
            bytes.asLongBuffer().get(values);
        } else if (array instanceof float[] values) {
            bytes.asFloatBuffer().get(values);
        } else {
            bytes.asDoubleBuffer().get((double[]) array);
        }
    }
}
