package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A direct buffer passes as its bytes, whatever the byte order of its view. A heap buffer passes as its values. */
@Tag(OnDevice.ANY_DRIVER)
class ByteOrderTest extends OnDevice {
    private static final long[] WITH_HOST = {CL.CL_MEM_READ_ONLY | CL.CL_MEM_USE_HOST_PTR, CL.CL_MEM_COPY_HOST_PTR};

    private final CLImageFormatImpl rgba8 =
            CLImageFormatImpl.create().setImageChannelOrder(CL.CL_RGBA).setImageChannelDataType(CL.CL_UNSIGNED_INT8);

    static ByteBuffer bigEndian(ByteBuffer bytes) {
        return bytes.duplicate().order(ByteOrder.BIG_ENDIAN);
    }

    /** Views of each type and order, read-only too, with {@link #contents} at their positions. */
    private static List<Buffer> views() {
        ByteBuffer bytes = at(8, bytes(72)).put(contents());
        at(0, bytes);
        List<Buffer> views = new ArrayList<>();
        for (ByteOrder order : Arrays.asList(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            for (ByteBuffer all : Arrays.asList(bytes.duplicate(), bytes.asReadOnlyBuffer())) {
                all.order(order);
                views.addAll(Arrays.asList(at(4, all.asShortBuffer()), at(4, all.asCharBuffer()),
                        at(2, all.asIntBuffer()), at(2, all.asFloatBuffer()), at(1, all.asLongBuffer()),
                        at(1, all.asDoubleBuffer()), at(8, all)));
            }
        }
        return views;
    }

    /** With a signalling NaN of each size, which a copy by value might alter. */
    private static ByteBuffer contents() {
        return bigEndian(counting(64)).putInt(8, 0x7f800001).putLong(16, 0x7ff0000000000001L);
    }

    @Test
    void aBufferIsMadeFromAnyViewsBytes() {
        for (Buffer view : views()) {
            for (long flags : WITH_HOST) {
                long memory = buffer(flags, 64, view);
                assertEquals(contents(), read(memory, 64), view.toString());
                ok(cl.clReleaseMemObject(memory));
            }
        }
    }

    @Test
    void soIsAnImage() {
        for (Buffer view : views()) {
            for (long flags : WITH_HOST) {
                long flat = made(cl.clCreateImage2D(context.ID, flags, rgba8, 4, 4, 0, view, error, 0));
                assertEquals(contents(), readImage(flat, pointers(4, 4, 1)), view.toString());
                long deep = made(cl.clCreateImage3D(context.ID, flags, rgba8, 4, 2, 2, 0, 0, view, error, 0));
                assertEquals(contents(), readImage(deep, pointers(4, 2, 2)), view.toString());
            }
        }
    }

    private ByteBuffer readImage(long image, PointerBuffer region) {
        ByteBuffer pixels = bytes(64);
        ok(cl.clEnqueueReadImage(queue.ID, image, 1, pointers(0, 0, 0), region, 0, 0, pixels, 0, null, null));
        ok(cl.clReleaseMemObject(image));
        return pixels;
    }

    @Test
    void errorCodesCountsAndSizesAreWrittenInNativeOrder() {
        ByteBuffer out = bytes(8);
        IntBuffer slot = bigEndian(out).asIntBuffer();
        cl.clCreateBuffer(queue.ID, 0, 8, null, slot);
        assertEquals(CL.CL_INVALID_CONTEXT, out.getInt(0));
        ok(cl.clGetDeviceIDs(context.getPlatform().ID, CL.CL_DEVICE_TYPE_DEFAULT, 0, null, slot));
        assertEquals(1, out.getInt(0));
        ok(cl.clGetMemObjectInfo(buffer(8), CL.CL_MEM_SIZE, 0, null, PointerBuffer.wrap(bigEndian(out))));
        assertEquals(Long.BYTES, out.getLong(0));
    }

    @Test
    void aSourcesLengthIsReadInNativeOrder() {
        PointerBuffer length = PointerBuffer.wrap(bigEndian(bytes(8).putLong(0, 3)));
        long program = cl.clCreateProgramWithSource(context.ID, 1, new String[] {"// and more"}, length, null);
        PointerBuffer size = pointers(0);
        ok(cl.clGetProgramInfo(program, CL.CL_PROGRAM_SOURCE, 0, null, size));
        assertEquals("// \0".length(), size.get(0));
        ok(cl.clReleaseProgram(program));
    }

    @Test
    void anImageFormatIsReadInNativeOrder() {
        rgba8.getBuffer().order(ByteOrder.BIG_ENDIAN);
        ok(cl.clReleaseMemObject(made(cl.clCreateImage2D(context.ID, 0, rgba8, 4, 4, 0, null, error, 0))));
    }

    @Test
    void aHeapBufferPassesItsValues() {
        IntBuffer values = ByteBuffer.allocate(4).order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(0, 1);
        assertEquals(1, read(buffer(CL.CL_MEM_COPY_HOST_PTR, 4, values), 4).getInt(0));
        cl.clCreateBuffer(queue.ID, 0, 8, null, values);
        assertEquals(CL.CL_INVALID_CONTEXT, values.get(0));
    }
}
