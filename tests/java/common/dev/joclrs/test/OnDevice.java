package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.Buffers;
import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLContext;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/**
 * A context and a queue on the default platform. Tests tagged {@link #ANY_DRIVER} run twice: on the built-in driver,
 * and on an installed one.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class OnDevice {
    static final String ANY_DRIVER = "any-driver";
    static final String SYSTEM_DRIVER = "system-driver";

    final CL cl = CLPlatform.getLowLevelCLInterface();
    final CLContext context = CLContext.create(CLPlatform.getDefault());
    final CLDevice device = context.getDevices()[0];
    final CLCommandQueue queue = device.createCommandQueue();
    final int[] error = {Integer.MIN_VALUE};

    @AfterEach
    void releaseContext() {
        context.release();
    }

    boolean isBuiltin() {
        return context.getPlatform().getName().equals("jocl-rs");
    }

    static void ok(int status) {
        assertEquals(CL.CL_SUCCESS, status);
    }

    /** Checks the status that a creating call left in {@link #error}. */
    long made(long handle) {
        ok(error[0]);
        return handle;
    }

    void refused(int status, long handle) {
        assertEquals(status, error[0]);
        assertEquals(0, handle);
    }

    long buffer(long size) {
        return buffer(CL.CL_MEM_READ_WRITE, size, null);
    }

    long buffer(long flags, long size, Buffer host) {
        return made(cl.clCreateBuffer(context.ID, flags, size, host, error, 0));
    }

    long subBuffer(long parent, long offset, long size) {
        Buffer region = pointers(offset, size).getBuffer();
        return made(cl.clCreateSubBuffer(parent, 0, CL.CL_BUFFER_CREATE_TYPE_REGION, region, error, 0));
    }

    /** An event that holds commands back until it is {@link #open opened}. */
    PointerBuffer gate() {
        return pointers(made(cl.clCreateUserEvent(context.ID, error, 0)));
    }

    void open(PointerBuffer gate) {
        ok(cl.clSetUserEventStatus(gate.get(0), CL.CL_COMPLETE));
        ok(cl.clReleaseEvent(gate.get(0)));
    }

    ByteBuffer read(long buffer, int size) {
        ByteBuffer contents = bytes(size);
        ok(cl.clEnqueueReadBuffer(queue.ID, buffer, CL.CL_TRUE, 0, size, contents, 0, null, null));
        return contents;
    }

    ByteBuffer map(long buffer, long flags, long offset, long size) {
        IntBuffer status = Buffers.newDirectIntBuffer(1);
        ByteBuffer mapped = cl.clEnqueueMapBuffer(queue.ID, buffer, 1, flags, offset, size, 0, null, null, status);
        error[0] = status.get(0);
        return mapped;
    }

    long memoryInfo(long memory, int name) {
        ByteBuffer value = bytes(Long.BYTES);
        ok(cl.clGetMemObjectInfo(memory, name, Long.BYTES, value, null));
        return value.getLong(0);
    }

    CLKernel kernel(String source) {
        return context.createProgram(source).build().createCLKernels().values().iterator().next();
    }

    static ByteBuffer bytes(int size) {
        return Buffers.newDirectByteBuffer(size);
    }

    /** The bytes 0, 1, 2 and so on. */
    static ByteBuffer counting(int size) {
        ByteBuffer bytes = bytes(size);
        for (int i = 0; i < size; i++) {
            bytes.put(i, (byte) i);
        }
        return bytes;
    }

    static <B extends Buffer> B at(int position, B buffer) {
        buffer.position(position);
        return buffer;
    }

    static PointerBuffer pointers(long... values) {
        return PointerBuffer.allocateDirect(values.length).put(values, 0, values.length).rewind();
    }

    /** Waits for what another thread does; the class's timeout ends a wait that is in vain. */
    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertTrue(!Thread.interrupted(), "it never happened");
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    static void awaitCollection(Reference<?> reference) {
        await(() -> {
            System.gc();
            return reference.get() == null;
        });
    }

    /** Hands 64 counting bytes to {@code borrower}, drops them, and collects garbage. */
    static Reference<ByteBuffer> lend(Consumer<ByteBuffer> borrower) {
        ByteBuffer[] only = {counting(64)};
        Reference<ByteBuffer> reference = new WeakReference<>(only[0]);
        borrower.accept(only[0]);
        only[0] = null;
        System.gc();
        return reference;
    }

    static String standardOutputOf(Runnable work) {
        return capture(System.out, System::setOut, work);
    }

    static String standardErrorOf(Runnable work) {
        return capture(System.err, System::setErr, work);
    }

    private static String capture(PrintStream original, Consumer<PrintStream> set, Runnable work) {
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        set.accept(new PrintStream(captured, true));
        try {
            work.run();
        } finally {
            set.accept(original);
        }
        return new String(captured.toByteArray(), StandardCharsets.UTF_8);
    }
}
