package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An unmap takes the host buffer at the mapped offset, or the mapped buffer or a view of it at any position. */
@Tag(OnDevice.ANY_DRIVER)
class UnmapTest extends OnDevice {
    private static final int SIZE = 4096;

    private final ByteBuffer host = bytes(SIZE);
    private final long shared = buffer(CL.CL_MEM_USE_HOST_PTR, SIZE, host);

    private ByteBuffer mapToRead(long memory, int offset, int size) {
        ByteBuffer mapped = map(memory, CL.CL_MAP_READ, offset, size);
        ok(error[0]);
        return mapped;
    }

    private int tryToUnmap(long memory, Buffer name) {
        return cl.clEnqueueUnmapMemObject(queue.ID, memory, name, 0, null, null);
    }

    /** Each name must close a mapping, and together they must close all. */
    private void unmap(long memory, Buffer... names) {
        for (Buffer name : names) {
            ok(tryToUnmap(memory, name));
        }
        queue.finish();
        assertEquals(0, memoryInfo(memory, CL.CL_MEM_MAP_COUNT));
    }

    private ByteBuffer hostAt(int offset) {
        return at(offset, host.duplicate());
    }

    @Test
    void theHostBufferNamesAMappingByItsOffset() {
        Buffer[] names = {hostAt(256), at(64, host.asIntBuffer()), at(32, host.asDoubleBuffer()), hostAt(256).slice(),
            at(128, hostAt(128).slice()), hostAt(256).asReadOnlyBuffer(), ((Buffer) hostAt(256)).limit(256)};
        for (Buffer name : names) {
            mapToRead(shared, 256, 256);
            unmap(shared, name);
        }
    }

    @Test
    void theOffsetChoosesAmongSeveralMappings() {
        ByteBuffer first = mapToRead(shared, 0, 256);
        mapToRead(shared, 256, 256);
        mapToRead(shared, 256, 512);
        mapToRead(shared, 1024, 8);
        unmap(shared, hostAt(256), hostAt(1024), hostAt(256), first);
    }

    @Test
    void aSubBufferAndAnImageAreNamedByTheirOffsetsToo() {
        long part = subBuffer(shared, 1024, 1024);
        mapToRead(part, 256, 8);
        unmap(part, hostAt(1280));

        long image = image(0, host);
        mapImage(image);
        unmap(image, hostAt(2 * 64 + 4));
    }

    @Test
    void soIsAReadOnlyHostBuffer() {
        IntBuffer constants = at(256, host.asReadOnlyBuffer().asIntBuffer());
        long image = image(CL.CL_MEM_READ_ONLY, constants);
        long memory = buffer(CL.CL_MEM_USE_HOST_PTR | CL.CL_MEM_READ_ONLY, 2048, constants);
        long part = subBuffer(memory, 1024, 1024);
        mapToRead(memory, 0, 8);
        unmap(memory, constants, mapToRead(memory, 64, 8));
        mapToRead(part, 8, 8);
        unmap(part, at(256 + 256 + 2, constants));
        mapImage(image);
        unmap(image, at(256 + 2 * 16 + 1, constants));
    }

    /** 16 by 16 pixels of 4 bytes. */
    private long image(long access, Buffer pixels) {
        CLImageFormatImpl format =
                CLImageFormatImpl.create().setImageChannelOrder(CL.CL_RGBA).setImageChannelDataType(CL.CL_UNORM_INT8);
        long flags = access | CL.CL_MEM_USE_HOST_PTR;
        return made(cl.clCreateImage2D(context.ID, flags, format, 16, 16, 0, pixels, error, 0));
    }

    private void mapImage(long image) {
        PointerBuffer origin = pointers(1, 2, 0);
        cl.clEnqueueMapImage(queue.ID, image, 1, CL.CL_MAP_READ, origin, pointers(2, 2, 1), null, null, 0, null, null,
                null).get(0);
    }

    @Test
    void aMappedBufferOrItsViewMayBeAtAnyPosition() {
        for (long memory : new long[] {shared, buffer(SIZE)}) {
            unmap(memory, at(100, mapToRead(memory, 256, 256)));
            unmap(memory, at(3, mapToRead(memory, 256, 255).asLongBuffer()));
            // The first one's end is the second one's start.
            ByteBuffer first = mapToRead(memory, 0, 256);
            ByteBuffer second = mapToRead(memory, 256, 256);
            unmap(memory, at(64, first.asIntBuffer()), second);
        }
        mapToRead(shared, 0, 256);
        unmap(shared, hostAt(SIZE));
    }

    @Test
    void aMappingInsideAnotherIsClosedByEitherKindOfName() {
        ByteBuffer whole = mapToRead(shared, 0, SIZE);
        unmap(shared, at(256, whole.duplicate()), mapToRead(shared, 256, 256));

        mapToRead(shared, 0, SIZE);
        mapToRead(shared, 256, 256);
        mapToRead(shared, 512, 256);
        unmap(shared, hostAt(256), hostAt(512), hostAt(0));
    }

    @Test
    void aRefusedUnmapLeavesItsMappingOpen() {
        ByteBuffer mapped = at(8, mapToRead(shared, 256, 256));
        assertEquals(CL.CL_INVALID_VALUE, tryToUnmap(shared, hostAt(260)));
        assertEquals(CL.CL_INVALID_VALUE, tryToUnmap(shared, bytes(8)));
        assertEquals(CL.CL_INVALID_EVENT_WAIT_LIST,
                cl.clEnqueueUnmapMemObject(queue.ID, shared, mapped, 1, pointers(0), null));
        unmap(shared, mapped);
        assertEquals(CL.CL_INVALID_VALUE, tryToUnmap(shared, hostAt(256)));
    }
}
