package dev.joclrs.bench.workload;

import com.jogamp.common.nio.Buffers;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A workload with its data. Java arrays stand for memory objects, which start with what the array held when the plan
 * first named it. Nothing calls OpenCL before {@link #load}. Running a job again gives the same result.
 */
public final class Job {
    /** An argument that asks for local memory. */
    record Local(int bytes) { }

    final Data data = new Data();

    private final Set<String> files = new LinkedHashSet<>();
    private final Map<String, CLProgram> programs = new HashMap<>();
    private final Map<Object, ByteBuffer> contents = new IdentityHashMap<>();
    private final Map<Object, CLMemory<ByteBuffer>> memories = new IdentityHashMap<>();
    private final List<Runnable> preparations = new ArrayList<>();
    private final List<Runnable> commands = new ArrayList<>();
    private CLCommandQueue queue;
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

    public static String buildOptions(String file) {
        return file.startsWith(LaterFeatures.FOLDER) ? "-cl-std=CL3.0" : "";
    }

    /** The files that hold this job's kernels. */
    public Set<String> files() {
        return files;
    }

    /** Creates the kernels and copies the data to the device. {@code programOf} gives a file's built program. */
    public void load(CLCommandQueue target, Function<String, CLProgram> programOf) {
        queue = target;
        files.forEach(file -> programs.put(file, programOf.apply(file)));
        preparations.forEach(Runnable::run);
    }

    public void run() {
        commands.forEach(Runnable::run);
        queue.finish();
    }

    public void download() {
        for (CLMemory<ByteBuffer> memory : memories.values()) {
            if (memory instanceof CLImage2d<ByteBuffer> image) {
                queue.putReadImage(image, true);
            } else {
                queue.putReadBuffer((CLBuffer<ByteBuffer>) memory, true);
            }
        }
    }

    /** Throws unless the downloaded result is right. */
    public void verify() {
        contents.forEach((array, bytes) -> copyBack(bytes, array));
        check.run();
    }

    /** Adds a launch of {@code file:kernel}, or of the kernel that is named like its file. */
    void launch(String name, Range range, Object... arguments) {
        String file = name.split(":")[0];
        files.add(file);
        Stream.of(arguments).filter(argument -> argument.getClass().isArray()).forEach(this::stage);
        preparations.add(() -> bind(programs.get(file).createCLKernel(name.replaceFirst(".*[:/]", "")), range,
                arguments));
    }

    private void bind(CLKernel kernel, Range range, Object... arguments) {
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
        stage(array);
        preparations.add(() -> {
            CLBuffer<ByteBuffer> first = upload(array);
            CLBuffer<ByteBuffer> accumulator = upload(array);
            memories.put(array, accumulator);
            commands.add(() -> queue.putCopyBuffer(first, accumulator));
        });
    }

    /** Makes {@code pixels} stand for an RGBA image: of floats, or of normalised bytes. */
    void image(Object pixels, int width, int height) {
        stage(pixels);
        preparations.add(() -> {
            CLImageFormat format = new CLImageFormat(CLImageFormat.ChannelOrder.RGBA,
                    pixels instanceof float[] ? CLImageFormat.ChannelType.FLOAT : CLImageFormat.ChannelType.UNORM_INT8);
            CLImage2d<ByteBuffer> image = queue.getContext().createImage2d(contents.get(pixels), width, height, format);
            queue.putWriteImage(image, true);
            memories.put(pixels, image);
        });
    }

    void check(Runnable comparison) {
        check = comparison;
    }

    private void stage(Object array) {
        contents.computeIfAbsent(array, Job::direct);
    }

    private CLBuffer<ByteBuffer> upload(Object array) {
        CLBuffer<ByteBuffer> buffer = queue.getContext().createBuffer(contents.get(array));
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
