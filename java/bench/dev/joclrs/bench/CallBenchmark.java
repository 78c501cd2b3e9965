package dev.joclrs.bench;

import static com.jogamp.opencl.llb.CLMemObjBinding.CL_MEM_READ_WRITE;
import static com.jogamp.opencl.llb.CLMemObjBinding.CL_MEM_SIZE;

import com.jogamp.common.nio.Buffers;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLProgram;
import com.jogamp.opencl.llb.CLBufferBinding;
import com.jogamp.opencl.llb.impl.CLMemObjectDestructorCallback;
import dev.joclrs.bench.workload.Job;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The cost of calls and of builds. {@link Measure#ALL} gives each method its title. */
@State(Scope.Benchmark)
public class CallBenchmark {
    private static final int ITEMS = 1024;
    private static final int BYTES = 4 * ITEMS;

    private final String smooth = Job.source("smooth");
    private final LongBuffer size = Buffers.newDirectLongBuffer(1);
    private final IntBuffer status = Buffers.newDirectIntBuffer(1);
    private final Semaphore freed = new Semaphore(0);
    private final CLMemObjectDestructorCallback onFree = memory -> freed.release();
    private int created;
    private CLContext context;
    private CLBufferBinding binding;
    private CLCommandQueue queue;
    private CLBuffer<FloatBuffer> ones;
    private CLBuffer<FloatBuffer> out;
    private CLKernel saxpy;

    @Setup
    public void open() {
        context = CLContext.create();
        binding = context.getCL();
        queue = context.getMaxFlopsDevice().createCommandQueue();
        ones = context.createFloatBuffer(ITEMS);
        out = context.createFloatBuffer(ITEMS);
        for (int i = 0; i < ITEMS; i++) {
            ones.getBuffer().put(i, 1);
        }
        blockingWrite();
        saxpy = context.createProgram(Job.source("saxpy")).build().createCLKernel("saxpy")
                .putArgs(ones, ones, out).putArg(2f).putArg(ITEMS);
        launchAndWait();
    }

    @Benchmark
    public void sourceToResult() {
        float gain = 1 + ThreadLocalRandom.current().nextFloat();
        CLProgram program = context.createProgram("#define GAIN " + gain + "f\n" + smooth).build();
        CLKernel kernel = program.createCLKernel("smooth").putArgs(ones, out).putArg(ITEMS);
        queue.put1DRangeKernel(kernel, 0, ITEMS, 0).putReadBuffer(out, true);
        program.release();
        double expected = gain * Math.sqrt(1 + 2 * Math.exp(-0.5) + 2 * Math.exp(-2));
        require(Math.abs(out.getBuffer().get(ITEMS / 2) - expected) < 1e-5, "the kernel's result is wrong");
    }

    @Benchmark
    public void launchAndWait() {
        queue.put1DRangeKernel(saxpy, 0, ITEMS, 0).finish();
    }

    @Benchmark
    public void blockingWrite() {
        queue.putWriteBuffer(ones, true);
    }

    @Benchmark
    public void memObjectInfo() {
        succeed(binding.clGetMemObjectInfo(ones.ID, CL_MEM_SIZE, Long.BYTES, size, null));
        require(size.get(0) == BYTES, "CL_MEM_SIZE is wrong");
    }

    @Benchmark
    public void retainAndRelease() {
        succeed(binding.clRetainMemObject(ones.ID));
        succeed(binding.clReleaseMemObject(ones.ID));
    }

    @Benchmark
    public void destructorCallback() {
        long memory = binding.clCreateBuffer(context.ID, CL_MEM_READ_WRITE, BYTES, null, status);
        succeed(status.get(0));
        succeed(binding.clSetMemObjectDestructorCallback(memory, onFree));
        succeed(binding.clReleaseMemObject(memory));
        created++;
    }

    @TearDown
    public void verify() throws InterruptedException {
        launchAndWait();
        queue.putReadBuffer(out, true);
        for (int i = 0; i < ITEMS; i++) {
            require(out.getBuffer().get(i) == 3, "the kernel's result is wrong");
        }
        context.release();
        require(freed.tryAcquire(created, 10, TimeUnit.SECONDS) && freed.availablePermits() == 0,
                "the number of destructor callbacks is wrong");
    }

    private static void succeed(int code) {
        CLException.checkForError(code, "a call failed");
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }
}
