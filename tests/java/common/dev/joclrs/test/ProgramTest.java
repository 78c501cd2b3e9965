package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.Buffers;
import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLDevice;
import com.jogamp.opencl.CLErrorHandler;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.CLEventCallback;
import com.jogamp.opencl.util.CLBuildListener;
import com.jogamp.opencl.util.CLInfo;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sources, binaries, launches, and the upcalls of builds, events and contexts. */
@Tag(OnDevice.ANY_DRIVER)
class ProgramTest extends OnDevice {
    private static final String STORE = "kernel void store(global long *out, long value) { *out = value; }";

    private long run(CLKernel store, long value) {
        CLBuffer<LongBuffer> out = context.createLongBuffer(1);
        queue.putTask(store.setArg(0, out).setArg(1, value)).putReadBuffer(out, true);
        return out.getBuffer().get(0);
    }

    @Test
    void aSourceWithNonAsciiCharactersKeepsItsEnd() {
        assertEquals(5, run(kernel("// é 漢字 😀\n" + STORE), 5));
    }

    @Test
    void aLengthCutsASourceStringByCharacters() {
        String[] strings = {"/* é */ not this", STORE + "\0", "\n", "nor this"};
        long program = cl.clCreateProgramWithSource(context.ID, 3, strings, pointers(8, 0, 99), null);
        ByteBuffer source = bytes(200);
        ok(cl.clGetProgramInfo(program, CL.CL_PROGRAM_SOURCE, 200, source, null));
        assertEquals("/* é */ " + STORE, StandardCharsets.UTF_8.decode(source).toString().trim());
        assertEquals(0, cl.clCreateProgramWithSource(context.ID, 5, strings, null, null));
        assertEquals(0, cl.clCreateProgramWithSource(context.ID, 2, strings, pointers(0), null));
        assertEquals(0, cl.clCreateProgramWithSource(context.ID, 1, new String[1], null, null));
    }

    @Test
    void aProgramComesBackFromItsBinary() {
        Map<CLDevice, byte[]> binaries = context.createProgram(STORE).build().getBinaries();
        assertEquals(-3, run(context.createProgram(binaries).build().createCLKernel("store"), -3));

        IntBuffer status = Buffers.newDirectIntBuffer(1);
        PointerBuffer binary = pointers(0).referenceBuffer(0, bytes(16));
        cl.clCreateProgramWithBinary(context.ID, 1, pointers(device.ID), pointers(17), binary, null, status);
        assertEquals(CL.CL_INVALID_VALUE, status.get(0));
    }

    @Test
    void theBuildListenerRunsOnceOnTheCallingThreadWhateverHappens() {
        List<Thread> calls = new CopyOnWriteArrayList<>();
        CLBuildListener listener = program -> {
            calls.add(Thread.currentThread());
            throw new IllegalStateException("thrown on purpose");
        };
        String log = standardErrorOf(() -> {
            CLException failure = assertThrows(CLException.CLBuildProgramFailureException.class,
                    () -> context.createProgram("kernel void f() { undeclared; }").build(listener));
            assertTrue(failure.getMessage().contains("undeclared"), failure.getMessage());
            assertTrue(context.createProgram(STORE).build(listener).isExecutable());
        });
        assertEquals(Collections.nCopies(2, Thread.currentThread()), calls);
        assertTrue(log.contains("thrown on purpose"), log);
        assertTrue(CompletableFuture.supplyAsync(() -> context.createProgram(STORE).build()).join().isExecutable());
    }

    @Test
    void kernelArgumentsAndWorkSizesAreChecked() {
        long store = kernel(STORE).ID;
        long released = buffer(8);
        ok(cl.clReleaseMemObject(released));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clSetKernelArg(store, 0, 8, pointers(released).getBuffer()));
        ok(cl.clSetKernelArg(store, 1, 8, pointers(released).getBuffer()));
        assertEquals(CL.CL_INVALID_ARG_SIZE, cl.clSetKernelArg(store, 1, 8, bytes(7)));
        assertEquals(CL.CL_INVALID_VALUE,
                cl.clEnqueueNDRangeKernel(queue.ID, store, 3, null, pointers(1, 1), null, 0, null, null));
    }

    @Test
    void anEventCallbackRunsOnceAndIsThenDropped() {
        long event = gate().get(0);
        List<Long> calls = new CopyOnWriteArrayList<>();
        Reference<?> callback = listen(event, CL.CL_COMPLETE, calls, CL.CL_SUCCESS);
        awaitCollection(listen(event, 99, calls, CL.CL_INVALID_VALUE));
        assertEquals(CL.CL_INVALID_VALUE, cl.clSetEventCallback(event, CL.CL_COMPLETE, null));
        open(pointers(event));
        awaitCollection(callback);
        assertEquals(Arrays.asList(event, (long) CL.CL_COMPLETE), calls);
    }

    private Reference<?> listen(long event, int trigger, List<Long> calls, int status) {
        CLEventCallback callback = (id, state) -> Collections.addAll(calls, id, (long) state);
        assertEquals(status, cl.clSetEventCallback(event, trigger, callback));
        return new WeakReference<>(callback);
    }

    @Test
    void anErrorHandlerLivesExactlyAsLongAsItsContext() {
        long[] own = new long[1];
        Reference<?> handler = createContext(own, device.ID);
        long memory = made(cl.clCreateBuffer(own[0], 0, 8, null, error, 0));
        ok(cl.clRetainContext(own[0]));
        ok(cl.clReleaseContext(own[0]));
        ok(cl.clReleaseContext(own[0]));
        System.gc();
        assertNotNull(handler.get());
        ok(cl.clReleaseMemObject(memory));
        awaitCollection(handler);
        awaitCollection(createContext(own, queue.ID));
        assertEquals(0, own[0]);
    }

    private Reference<?> createContext(long[] result, long on) {
        CLErrorHandler handler = (text, details, size) -> result[0] = -1;
        result[0] = cl.clCreateContext(null, pointers(on), handler, null);
        return new WeakReference<>(handler);
    }

    @Test
    void propertiesMustEndAndNameARealPlatform() {
        IntBuffer status = Buffers.newDirectIntBuffer(1);
        cl.clCreateContext(pointers(CL.CL_CONTEXT_PLATFORM, context.getPlatform().ID), pointers(device.ID), null,
                status);
        assertEquals(CL.CL_INVALID_VALUE, status.get(0));
        cl.clCreateContextFromType(pointers(CL.CL_CONTEXT_PLATFORM, 4096, 0), CL.CL_DEVICE_TYPE_ALL, null, status);
        assertEquals(CL.CL_INVALID_PLATFORM, status.get(0));
    }

    @Test
    void clInfoDescribesTheDevice() {
        assertTrue(CLInfo.print(new StringBuilder()).toString().contains(device.getName()));
    }
}
