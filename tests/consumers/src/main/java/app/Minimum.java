package app;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLKernel;
import java.nio.LongBuffer;

/** A JOCL application, which knows nothing of jocl-rs. Every consumer project builds it. */
public final class Minimum implements AutoCloseable {
    private static final String SOURCE = "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
            + "kernel void least(global const long *keys, volatile global long *result) {\n"
            + "    atom_min(result, keys[get_global_id(0)]);\n"
            + "}\n";

    private final CLContext context = CLContext.create();
    private final CLCommandQueue queue = context.getMaxFlopsDevice().createCommandQueue();
    private final CLKernel kernel = context.createProgram(SOURCE).build().createCLKernel("least");

    public static void main(String[] args) {
        try (Minimum minimum = new Minimum()) {
            System.out.println("The minimum is " + minimum.of(7, -42, 1L << 40) + ", says " + minimum.platform());
        }
    }

    public String platform() {
        return context.getPlatform().getName();
    }

    public long of(long... keys) {
        CLBuffer<LongBuffer> input = upload(keys);
        CLBuffer<LongBuffer> result = upload(Long.MAX_VALUE);
        queue.put1DRangeKernel(kernel.setArgs(input, result), 0, keys.length, 0).putReadBuffer(result, true);
        input.release();
        result.release();
        return result.getBuffer().get(0);
    }

    private CLBuffer<LongBuffer> upload(long... values) {
        CLBuffer<LongBuffer> buffer = context.createLongBuffer(values.length);
        buffer.getBuffer().duplicate().put(values);
        queue.putWriteBuffer(buffer, false);
        return buffer;
    }

    @Override
    public void close() {
        context.release();
    }
}
