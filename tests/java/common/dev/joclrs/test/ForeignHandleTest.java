package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import dev.joclrs.internal.Binding;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.LongToIntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An installed driver's handles that Java holds no reference to: another library's, released and made-up ones. */
@Tag(OnDevice.SYSTEM_DRIVER)
class ForeignHandleTest extends OnDevice {
    private int setArgument(long kernel, int index, long value) {
        return cl.clSetKernelArg(kernel, index, Long.BYTES, pointers(value).getBuffer());
    }

    private void assertNoMemoryObject(long handle) {
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clGetMemObjectInfo(handle, CL.CL_MEM_SIZE, 8, bytes(8), null));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clRetainMemObject(handle));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(handle));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clSetMemObjectDestructorCallback(handle, memory -> { }));
    }

    @Test
    void theFourMethodsTakeAnotherLibrarysBuffer() {
        long buffer = OtherLibrary.buffer(context.ID, 48);
        AtomicLong destroyed = new AtomicLong();
        assertEquals(48, memoryInfo(buffer, CL.CL_MEM_SIZE));
        ok(cl.clSetMemObjectDestructorCallback(buffer, destroyed::set));
        ok(cl.clRetainMemObject(buffer));
        assertEquals(2, memoryInfo(buffer, CL.CL_MEM_REFERENCE_COUNT));
        ok(cl.clReleaseMemObject(buffer));
        assertEquals(1, memoryInfo(buffer, CL.CL_MEM_REFERENCE_COUNT));
        ok(cl.clReleaseMemObject(buffer));
        await(() -> destroyed.get() == buffer);
        assertNoMemoryObject(buffer);
    }

    @Test
    void aLaunchTakesNothingButAnotherLibrarysObjects() {
        long theirs = OtherLibrary.context(device.ID);
        long theirQueue = OtherLibrary.queue(theirs, device.ID);
        long kernel = OtherLibrary.kernel(theirs);
        long out = OtherLibrary.buffer(theirs, 8);
        long sampler = OtherLibrary.sampler(theirs);
        PointerBuffer gate = pointers(OtherLibrary.userEvent(theirs));
        ok(setArgument(kernel, 0, out));
        ok(setArgument(kernel, 1, 0x1000));
        ok(setArgument(kernel, 2, sampler));
        ok(cl.clEnqueueTask(theirQueue, kernel, 1, gate, null));
        open(gate);
        ByteBuffer value = bytes(8);
        ok(cl.clEnqueueReadBuffer(theirQueue, out, CL.CL_TRUE, 0, 8, value, 0, null, null));
        assertEquals(0x1000, value.getLong(0));

        ok(cl.clGetKernelInfo(kernel, CL.CL_KERNEL_PROGRAM, 8, value, null));
        ok(cl.clGetProgramInfo(value.getLong(0), CL.CL_PROGRAM_CONTEXT, 8, value, null));
        assertEquals(theirs, value.getLong(0));

        ok(cl.clReleaseSampler(sampler));
        ok(cl.clReleaseMemObject(out));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, setArgument(kernel, 0, 0x1000));
        assertEquals(CL.CL_INVALID_SAMPLER, setArgument(kernel, 2, 0x1000));
        ok(cl.clReleaseKernel(kernel));
        ok(cl.clReleaseCommandQueue(theirQueue));
        ok(cl.clReleaseContext(theirs));
    }

    @Test
    void anotherLibrarysSubDeviceWorks() {
        long part = OtherLibrary.subDevice(device.ID);
        ByteBuffer units = bytes(4);
        ok(cl.clGetDeviceInfo(part, CL.CL_DEVICE_MAX_COMPUTE_UNITS, 4, units, null));
        assertEquals(1, units.getInt(0));
        ok(((Binding) cl).clReleaseDevice(part));
    }

    @Test
    void madeUpHandlesAreRefused() {
        long buffer = OtherLibrary.buffer(context.ID, 8);
        ByteBuffer junk = counting(512);
        long readable = PointerBuffer.allocateDirect(1).referenceBuffer(0, junk).get(0);
        for (long handle : new long[] {1, 8, -8, 0x7000_0000_0000L, readable, buffer + 8, context.ID, device.ID}) {
            assertNoMemoryObject(handle);
            assertEquals(CL.CL_INVALID_EVENT, cl.clWaitForEvents(1, pointers(handle)));
        }
        assertEquals(counting(512), junk);
        long event = OtherLibrary.userEvent(context.ID);
        assertNoMemoryObject(event);
        open(pointers(event));
        ok(OtherLibrary.releaseBuffer(buffer));
    }

    @Test
    void aReleasedObjectThatLivesOnIsRefusedUntilAQueryReturnsIt() {
        long parent = buffer(256);
        long part = subBuffer(parent, 0, 8);
        ok(cl.clReleaseMemObject(parent));
        assertNoMemoryObject(parent);
        assertEquals(parent, memoryInfo(part, CL.CL_MEM_ASSOCIATED_MEMOBJECT));
        assertEquals(256, memoryInfo(parent, CL.CL_MEM_SIZE));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(parent));
        ok(cl.clRetainMemObject(parent));
        ok(cl.clReleaseMemObject(parent));
        ok(cl.clReleaseMemObject(part));
        assertNoMemoryObject(parent);
    }

    @Test
    void aQueueAndAnEventThatWereReleasedEarlyAreFreedInTheEnd() {
        ByteBuffer before = bytes(4);
        ok(cl.clGetContextInfo(context.ID, CL.CL_CONTEXT_REFERENCE_COUNT, 4, before, null));
        long early = made(cl.clCreateCommandQueue(context.ID, device.ID, 0, error, 0));
        PointerBuffer gate = gate();
        PointerBuffer pending = pointers(0);
        ok(((Binding) cl).clEnqueueMarkerWithWaitList(early, 1, gate, pending));
        ok(cl.clReleaseEvent(pending.get(0)));
        ok(cl.clReleaseCommandQueue(early));
        assertEquals(CL.CL_INVALID_EVENT, cl.clReleaseEvent(pending.get(0)));
        assertEquals(CL.CL_INVALID_COMMAND_QUEUE, cl.clFlush(early));
        open(gate);
        await(() -> {
            ByteBuffer now = bytes(4);
            ok(cl.clFinish(queue.ID));
            ok(cl.clGetContextInfo(context.ID, CL.CL_CONTEXT_REFERENCE_COUNT, 4, now, null));
            return now.equals(before);
        });
    }

    @Test
    void aNewBufferAtAReleasedAddressWorks() {
        assertReusedAddressWorks(() -> {
            long parent = buffer(256);
            long part = subBuffer(parent, 0, 8);
            ok(cl.clReleaseMemObject(parent));
            ok(cl.clReleaseMemObject(part));
            return parent;
        }, () -> OtherLibrary.buffer(context.ID, 8), cl::clReleaseMemObject);
    }

    @Test
    void aNewEventAtAReleasedAddressWorks() {
        assertReusedAddressWorks(() -> {
            PointerBuffer gate = gate();
            open(gate);
            return gate.get(0);
        }, () -> OtherLibrary.userEvent(context.ID), cl::clReleaseEvent);
    }

    /** The allocator decides when an address comes back, so this tries until one does. */
    private static void assertReusedAddressWorks(LongSupplier released, LongSupplier foreign,
            LongToIntFunction release) {
        Set<Long> addresses = new HashSet<>();
        boolean reused = false;
        for (int round = 0; round < 10_000 && !reused; round++) {
            addresses.add(released.getAsLong());
            long handle = foreign.getAsLong();
            reused = !addresses.add(handle);
            ok(release.applyAsInt(handle));
            assertNotEquals(CL.CL_SUCCESS, release.applyAsInt(handle));
        }
        assertTrue(reused, "the driver reused no address");
    }
}
