package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLEventList;
import com.jogamp.opencl.CLException;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lengths and lifetimes of the Java buffers that commands use. */
@Tag(OnDevice.ANY_DRIVER)
class TransferTest extends OnDevice {
    private final CLImageFormatImpl rgba8 =
            CLImageFormatImpl.create().setImageChannelOrder(CL.CL_RGBA).setImageChannelDataType(CL.CL_UNSIGNED_INT8);
    private final PointerBuffer origin = pointers(0, 0, 0);

    /** The call works with exactly {@code size} bytes, and is refused with one fewer. */
    private static void needs(int size, int refusal, ToIntFunction<ByteBuffer> call) {
        ok(call.applyAsInt(at(128, bytes(128 + size))));
        assertEquals(refusal, call.applyAsInt(at(128, bytes(127 + size))));
    }

    @Test
    void bufferTransfersCheckTheirLength() {
        long memory = buffer(4096);
        needs(100, CL.CL_INVALID_VALUE,
                host -> cl.clEnqueueReadBuffer(queue.ID, memory, 1, 8, 100, host, 0, null, null));
        needs(100, CL.CL_INVALID_VALUE,
                host -> cl.clEnqueueWriteBuffer(queue.ID, memory, 1, 8, 100, host, 0, null, null));
        PointerBuffer corner = pointers(1, 2, 3);
        PointerBuffer region = pointers(4, 3, 2);
        needs(445, CL.CL_INVALID_VALUE, host -> cl.clEnqueueReadBufferRect(
                queue.ID, memory, 1, origin, corner, region, 0, 0, 10, 100, host, 0, null, null));
        needs(445, CL.CL_INVALID_VALUE, host -> cl.clEnqueueWriteBufferRect(
                queue.ID, memory, 1, origin, corner, region, 0, 0, 10, 100, host, 0, null, null));
        assertEquals(CL.CL_INVALID_VALUE, cl.clEnqueueReadBufferRect(
                queue.ID, memory, 1, origin, origin, pointers(4, 3), 0, 0, 0, 0, bytes(4096), 0, null, null));
    }

    @Test
    void imagesCheckTheirLength() {
        long image = made(cl.clCreateImage3D(context.ID, 0, rgba8, 4, 3, 2, 0, 0, null, error, 0));
        PointerBuffer region = pointers(4, 3, 2);
        needs(96, CL.CL_INVALID_VALUE,
                host -> cl.clEnqueueWriteImage(queue.ID, image, 1, origin, region, 0, 0, host, 0, null, null));
        needs(136, CL.CL_INVALID_VALUE,
                host -> cl.clEnqueueReadImage(queue.ID, image, 1, origin, region, 20, 80, host, 0, null, null));
        needs(60, CL.CL_INVALID_HOST_PTR, host -> {
            cl.clCreateImage2D(context.ID, CL.CL_MEM_COPY_HOST_PTR, rgba8, 4, 3, 20, host, error, 0);
            return error[0];
        });
    }

    @Test
    void aMappedImageReachesToItsLastPixel() {
        long image = made(cl.clCreateImage3D(context.ID, CL.CL_MEM_COPY_HOST_PTR, rgba8, 4, 3, 2, 0, 0, counting(96),
                error, 0));
        PointerBuffer row = pointers(0);
        PointerBuffer slice = pointers(0);
        ByteBuffer mapped = cl.clEnqueueMapImage(
                queue.ID, image, 1, CL.CL_MAP_READ, pointers(1, 1, 0), pointers(3, 2, 2), row, slice, 0, null, null,
                        null);
        assertEquals(slice.get(0) + row.get(0) + 12, mapped.capacity());
        assertEquals(20, mapped.get(0));
        assertEquals(95, mapped.get(mapped.capacity() - 1));
        assertEquals(mapped, cl.clEnqueueMapImage(
                queue.ID, image, 1, CL.CL_MAP_READ, pointers(1, 1, 0), pointers(3, 2, 2), null, null, 0, null, null,
                        null));
    }

    @Test
    void aBufferThatWasNotRewoundIsRefused() {
        CLBuffer<IntBuffer> buffer = context.createIntBuffer(4);
        buffer.getBuffer().put(1);
        assertThrows(CLException.CLInvalidValueException.class, () -> queue.putWriteBuffer(buffer, true));
    }

    @Test
    void aFullEventListIsRefusedBeforeTheCommandRuns() {
        CLBuffer<IntBuffer> buffer = context.createIntBuffer(1);
        CLEventList events = new CLEventList(1);
        queue.putWriteBuffer(buffer, true, events);
        buffer.getBuffer().put(0, 7);
        assertThrows(CLException.CLInvalidValueException.class, () -> queue.putWriteBuffer(buffer, true, events));
        assertThrows(CLException.CLInvalidValueException.class, () -> queue.putMarker(events));
        assertEquals(0, read(buffer.ID, 4).getInt(0));
    }

    @Test
    void waitListsAreChecked() {
        long memory = buffer(8);
        PointerBuffer gate = gate();
        assertEquals(CL.CL_INVALID_VALUE, cl.clWaitForEvents(2, gate));
        assertEquals(CL.CL_INVALID_VALUE, cl.clEnqueueReadBuffer(queue.ID, memory, 1, 0, 8, bytes(8), 2, gate, null));
        open(gate);
        for (PointerBuffer bad : Arrays.asList(null, gate, pointers(memory), pointers(0))) {
            assertEquals(CL.CL_INVALID_EVENT_WAIT_LIST,
                    cl.clEnqueueReadBuffer(queue.ID, memory, 1, 0, 8, bytes(8), 1, bad, null));
        }
    }

    @Test
    void aUselessErrorSlotIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> cl.clCreateUserEvent(context.ID, new int[1], 1));
        assertThrows(IllegalArgumentException.class, () -> cl.clCreateUserEvent(context.ID, IntBuffer.allocate(0)));
        IntBuffer heap = at(1, IntBuffer.allocate(2));
        assertEquals(0, cl.clCreateUserEvent(queue.ID, heap));
        assertArrayEquals(new int[] {0, CL.CL_INVALID_CONTEXT}, heap.array());
    }

    @Test
    void aPendingWriteKeepsItsJavaBufferAndThenLetsGo() {
        long memory = buffer(64);
        PointerBuffer gate = gate();
        Reference<ByteBuffer> host =
                lend(bytes -> ok(cl.clEnqueueWriteBuffer(queue.ID, memory, CL.CL_FALSE, 0, 64, bytes, 1, gate, null)));
        assertNotNull(host.get());
        open(gate);
        assertEquals(counting(64), read(memory, 64));
        awaitCollection(host);
    }

    @Test
    void aRefusedTransferKeepsNothing() {
        long memory = buffer(8);
        awaitCollection(lend(bytes -> assertEquals(CL.CL_INVALID_VALUE,
                cl.clEnqueueWriteBuffer(queue.ID, memory, CL.CL_FALSE, 0, 64, bytes, 0, null, null))));
    }

    @Test
    void useHostPtrKeepsItsJavaBufferForSubBuffersToo() {
        long[] part = new long[1];
        Reference<ByteBuffer> host = lend(bytes -> {
            long parent = buffer(CL.CL_MEM_USE_HOST_PTR, 64, bytes);
            part[0] = subBuffer(parent, 0, 32);
            ok(cl.clReleaseMemObject(parent));
        });
        assertNotNull(host.get());
        assertEquals(counting(32), read(part[0], 32));
        ok(cl.clReleaseMemObject(part[0]));
        awaitCollection(host);
    }
}
