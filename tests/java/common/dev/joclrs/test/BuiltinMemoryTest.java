package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.opencl.llb.CL;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What only the built-in driver promises about memory. */
class BuiltinMemoryTest extends OnDevice {
    @Test
    void aLateSecondReleaseFreesNoStranger() {
        long stale = buffer(8);
        ok(cl.clReleaseMemObject(stale));
        long[] strangers = new long[100_000];
        for (int i = 0; i < strangers.length; i++) {
            ok(cl.clReleaseMemObject(buffer(8)));
            strangers[i] = buffer(8);
        }
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(stale));
        for (long stranger : strangers) {
            ok(cl.clReleaseMemObject(stranger));
        }
    }

    @Test
    void aMappedViewOutlivesItsObjectWhoseCallbackRunsOnTime() {
        int size = 8 << 20;
        long memory = buffer(size);
        AtomicInteger calls = new AtomicInteger();
        ok(cl.clSetMemObjectDestructorCallback(memory, id -> calls.incrementAndGet()));
        LongBuffer view = map(memory, CL.CL_MAP_WRITE, 0, size).slice().asLongBuffer();
        view.put(size / 8 - 1, 42);
        queue.finish();
        ok(cl.clReleaseMemObject(memory));
        assertEquals(1, calls.get());
        for (int round = 0; round < 3; round++) {
            System.gc();
            ok(cl.clReleaseMemObject(buffer(CL.CL_MEM_COPY_HOST_PTR, size, bytes(size))));
            assertEquals(42, view.put(0, round).get(size / 8 - 1));
        }
    }

    @Test
    void aMappedBufferKeepsTheJavaBufferUnderIt() {
        ByteBuffer[] mapped = new ByteBuffer[1];
        Reference<ByteBuffer> host = lend(bytes -> {
            long memory = buffer(CL.CL_MEM_USE_HOST_PTR, 64, bytes);
            mapped[0] = map(memory, CL.CL_MAP_READ, 0, 64);
            queue.finish();
            ok(cl.clReleaseMemObject(memory));
        });
        assertNotNull(host.get());
        assertEquals(counting(64), mapped[0]);
        mapped[0] = null;
        awaitCollection(host);
    }

    @Test
    void droppedMapsDoNotUseUpTheDevice() {
        long size = Math.min(device.getMaxMemAllocSize(), 1 << 30);
        for (long total = 0; total < 3 * device.getGlobalMemSize(); total += size) {
            long memory = buffer(size);
            assertNotNull(map(memory, CL.CL_MAP_READ, 0, 8));
            ok(cl.clReleaseMemObject(memory));
        }
    }

    @Test
    void aMapTooLargeForAByteBufferFails() {
        long size = 1L << 31;
        assumeTrue(device.getMaxMemAllocSize() >= size, "needs a 2 GiB buffer");
        long memory = buffer(size);
        assertNull(map(memory, CL.CL_MAP_READ, 0, size));
        assertEquals(CL.CL_MAP_FAILURE, error[0]);
        assertNull(map(memory, CL.CL_MAP_READ, 1, size));
        assertEquals(CL.CL_INVALID_VALUE, error[0]);
        assertEquals(0, memoryInfo(memory, CL.CL_MEM_MAP_COUNT));
        assertEquals(Integer.MAX_VALUE, map(memory, CL.CL_MAP_READ, 1, size - 1).capacity());
        ok(cl.clReleaseMemObject(memory));
    }

    @Test
    void runningOutOfMemoryIsAnError() {
        long size = device.getMaxMemAllocSize();
        List<Long> held = new ArrayList<>();
        do {
            held.add(cl.clCreateBuffer(context.ID, 0, size, null, error, 0));
        } while (error[0] == CL.CL_SUCCESS && held.size() * size <= device.getGlobalMemSize());
        held.forEach(cl::clReleaseMemObject);
        assertEquals(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE, error[0]);
    }
}
