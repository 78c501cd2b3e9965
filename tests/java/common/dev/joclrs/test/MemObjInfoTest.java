package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import com.jogamp.common.nio.Buffers;
import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code clGetMemObjectInfo}, the reference count, and what the constants of {@code CLMemObjBinding} do. */
@Tag(OnDevice.ANY_DRIVER)
class MemObjInfoTest extends OnDevice {
    @Test
    void describesABufferAndItsSubBuffer() {
        long parent = buffer(CL.CL_MEM_READ_ONLY | CL.CL_MEM_ALLOC_HOST_PTR, 4096, null);
        assertEquals(1, memoryInfo(parent, CL.CL_MEM_REFERENCE_COUNT));
        long part = subBuffer(parent, 1024, 100);
        long[][] expected = {
            {CL.CL_MEM_TYPE, CL.CL_MEM_OBJECT_BUFFER, CL.CL_MEM_OBJECT_BUFFER},
            {CL.CL_MEM_FLAGS, CL.CL_MEM_READ_ONLY | CL.CL_MEM_ALLOC_HOST_PTR,
                    CL.CL_MEM_READ_ONLY | CL.CL_MEM_ALLOC_HOST_PTR},
            {CL.CL_MEM_SIZE, 4096, 100},
            {CL.CL_MEM_HOST_PTR, 0, 0},
            {CL.CL_MEM_MAP_COUNT, 0, 0},
            {CL.CL_MEM_CONTEXT, context.ID, context.ID},
            {CL.CL_MEM_ASSOCIATED_MEMOBJECT, 0, parent},
            {CL.CL_MEM_OFFSET, 0, 1024},
        };
        for (long[] row : expected) {
            assertEquals(row[1], memoryInfo(parent, (int) row[0]), Long.toHexString(row[0]));
            assertEquals(row[2], memoryInfo(part, (int) row[0]), Long.toHexString(row[0]));
        }
        assertEquals(CL.CL_INVALID_VALUE, cl.clGetMemObjectInfo(parent, CL.CL_DEVICE_NAME, 8, bytes(8), null));
    }

    @Test
    void writesAtThePositionsAndOnlyTheNaturalSize() {
        long memory = buffer(64);
        IntBuffer value = at(1, Buffers.newDirectIntBuffer(new int[] {-1, -1, -1}));
        PointerBuffer size = pointers(-1, -1).position(1);
        ok(cl.clGetMemObjectInfo(memory, CL.CL_MEM_REFERENCE_COUNT, 8, value, size));
        assertArrayEquals(new long[] {-1, 1, -1, -1, 4},
                new long[] {value.get(0), value.get(1), value.get(2), size.get(0), size.get(1)});
        assertEquals(1, value.position());

        ok(cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 0, null, size));
        assertEquals(8, size.get(1));
    }

    @Test
    void measuresEveryKindOfBufferFromItsPositionToItsCapacity() {
        long memory = buffer(12345);
        for (int kind = 0; kind < 7; kind++) {
            ByteBuffer bytes = at(1, bytes(25)).slice().order(ByteOrder.nativeOrder());
            Buffer view = Arrays.<Buffer>asList(bytes.duplicate(), bytes.asShortBuffer(), bytes.asCharBuffer(),
                    bytes.asIntBuffer(), bytes.asFloatBuffer(), bytes.asLongBuffer(), bytes.asDoubleBuffer()).get(kind);
            int last = view.capacity() * 2 / 3;
            ok(cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 8, view.limit(last).position(last), null));
            assertEquals(12345, bytes.getLong(16));
            view.clear().position(last + 1);
            assertEquals(CL.CL_INVALID_VALUE, cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 8, view, null));
        }
    }

    @Test
    void refusesBuffersThatCannotTakeTheValue() {
        long memory = buffer(64);
        for (long size : new long[] {4, 9, -1, 1L << 32 | 8}) {
            assertEquals(CL.CL_INVALID_VALUE, cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, size, bytes(8), null));
        }
        PointerBuffer full = PointerBuffer.allocateDirect(1).put(0);
        assertEquals(CL.CL_INVALID_VALUE, cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 0, null, full));
        assertThrows(IllegalArgumentException.class,
                () -> cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 8, ByteBuffer.allocate(8), null));
        assertThrows(IllegalArgumentException.class,
                () -> cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 0, null, PointerBuffer.allocate(1)));
        assertThrows(ReadOnlyBufferException.class,
                () -> cl.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, 8, bytes(8).asReadOnlyBuffer(), null));
    }

    @Test
    void countsReferences() {
        long memory = buffer(64);
        ok(cl.clRetainMemObject(memory));
        assertEquals(2, memoryInfo(memory, CL.CL_MEM_REFERENCE_COUNT));
        ok(cl.clReleaseMemObject(memory));
        assertEquals(1, memoryInfo(memory, CL.CL_MEM_REFERENCE_COUNT));
        ok(cl.clReleaseMemObject(memory));
        assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(memory));
    }

    @Test
    void refusesBadHandles() {
        long live = buffer(64);
        long released = buffer(64);
        ok(cl.clReleaseMemObject(released));
        for (long handle : new long[] {0, -1, 0xdeadbeefL, live + 1, live + 8, released, context.ID, queue.ID,
                device.ID}) {
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clGetMemObjectInfo(handle, CL.CL_MEM_SIZE, 8, bytes(8), null));
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clRetainMemObject(handle));
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clReleaseMemObject(handle));
            assertEquals(CL.CL_INVALID_MEM_OBJECT, cl.clSetMemObjectDestructorCallback(handle, id -> fail()));
            assertEquals(CL.CL_INVALID_MEM_OBJECT,
                    cl.clEnqueueCopyBuffer(queue.ID, live, handle, 0, 0, 8, 0, null, null));
        }
    }

    @Test
    void useHostPtrSharesTheJavaBufferFromItsPosition() {
        ByteBuffer host = bytes(2048);
        long memory = buffer(CL.CL_MEM_USE_HOST_PTR, 1920, at(128, host));
        long address = pointers(0).referenceBuffer(0, at(0, host)).get(0) + 128;
        assertEquals(address, memoryInfo(memory, CL.CL_MEM_HOST_PTR));
        assertEquals(address + 1024, memoryInfo(subBuffer(memory, 1024, 8), CL.CL_MEM_HOST_PTR));
        map(memory, CL.CL_MAP_WRITE, 0, 8).putLong(0, 77);
        assertEquals(77, host.getLong(128));
    }

    @Test
    void useHostPtrRefusesMemoryThatCannotBeShared() {
        for (Buffer host : new Buffer[] {null, ByteBuffer.allocate(64), bytes(64).asReadOnlyBuffer(), bytes(63)}) {
            refused(CL.CL_INVALID_HOST_PTR, cl.clCreateBuffer(context.ID, CL.CL_MEM_USE_HOST_PTR, 64, host, error, 0));
        }
        long constant = buffer(CL.CL_MEM_USE_HOST_PTR | CL.CL_MEM_READ_ONLY, 64, counting(64).asReadOnlyBuffer());
        assertEquals(counting(64), read(constant, 64));
    }

    @Test
    void copyHostPtrCopiesDirectAndHeapBuffers() {
        ByteBuffer host = counting(16);
        long copy = buffer(CL.CL_MEM_COPY_HOST_PTR | CL.CL_MEM_WRITE_ONLY, 16, host);
        host.put(0, (byte) 99);
        assertEquals(counting(16), read(copy, 16));

        long fromHeap = buffer(CL.CL_MEM_COPY_HOST_PTR, 8, at(1, FloatBuffer.wrap(new float[] {1, 2, 3})));
        assertEquals(FloatBuffer.wrap(new float[] {2, 3}), read(fromHeap, 8).asFloatBuffer());
    }

    @Test
    void mapsForReadingAndWriting() {
        long memory = buffer(CL.CL_MEM_COPY_HOST_PTR, 64, counting(64));
        ByteBuffer mapped = map(memory, CL.CL_MAP_READ | CL.CL_MAP_WRITE, 8, 16);
        assertEquals(ByteOrder.nativeOrder(), mapped.order());
        assertEquals(16, mapped.capacity());
        assertEquals(8, mapped.get(0));
        assertEquals(1, memoryInfo(memory, CL.CL_MEM_MAP_COUNT));
        mapped.putLong(-5);
        ok(cl.clEnqueueUnmapMemObject(queue.ID, memory, mapped, 0, null, null));
        assertEquals(-5, read(memory, 64).getLong(8));
        assertEquals(0, memoryInfo(memory, CL.CL_MEM_MAP_COUNT));
    }

    @Test
    void anOverlappingCopyIsRefused() {
        long memory = buffer(64);
        assertEquals(CL.CL_MEM_COPY_OVERLAP, cl.clEnqueueCopyBuffer(queue.ID, memory, memory, 0, 8, 16, 0, null, null));
    }
}
