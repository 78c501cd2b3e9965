package example;

import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLKernel;
import java.nio.LongBuffer;
import java.util.Arrays;

/** The least key of each bucket, where a key's low bits choose its bucket. This is ordinary JOCL. */
final class BucketMinima {
    static final int BUCKETS = 256;

    private static final String SOURCE = """
            #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
            kernel void least(global const long *keys, volatile global long *minima) {
                long key = keys[get_global_id(0)];
                atom_min(&minima[key & (BUCKETS - 1)], key);
            }
            """;

    private BucketMinima() {
    }

    static long[] withOpenCl(CLContext context, long[] keys) {
        CLKernel kernel = context.createProgram(SOURCE).build("-DBUCKETS=" + BUCKETS).createCLKernel("least");
        long[] minima = empty();
        CLBuffer<LongBuffer> input = holding(context, keys);
        CLBuffer<LongBuffer> output = holding(context, minima);
        context.getMaxFlopsDevice().createCommandQueue()
                .putWriteBuffer(input, false)
                .putWriteBuffer(output, false)
                .put1DRangeKernel(kernel.setArgs(input, output), 0, keys.length, 0)
                .putReadBuffer(output, true);
        output.getBuffer().get(minima);
        return minima;
    }

    static long[] withJava(long[] keys) {
        long[] minima = empty();
        for (long key : keys) {
            int bucket = (int) key & (BUCKETS - 1);
            minima[bucket] = Math.min(minima[bucket], key);
        }
        return minima;
    }

    private static long[] empty() {
        long[] minima = new long[BUCKETS];
        Arrays.fill(minima, Long.MAX_VALUE);
        return minima;
    }

    private static CLBuffer<LongBuffer> holding(CLContext context, long[] values) {
        CLBuffer<LongBuffer> buffer = context.createLongBuffer(values.length);
        buffer.getBuffer().put(0, values);
        return buffer;
    }
}
