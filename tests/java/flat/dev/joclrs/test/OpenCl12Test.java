package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.CL12;
import com.jogamp.opencl.llb.impl.CLImageDescImpl;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import com.jogamp.opencl.llb.impl.CLImpl12;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The functions that came with JOCL 2.4, whose buffers may all be on the heap. */
@Tag(OnDevice.ANY_DRIVER)
class OpenCl12Test extends OnDevice {
    private final CL12 cl12 = new CLImpl12();

    private static PointerBuffer heap(long... values) {
        return PointerBuffer.allocate(values.length).put(values, 0, values.length).rewind();
    }

    @Test
    void fillsMigratesAndMarks() {
        long memory = buffer(16);
        PointerBuffer events = heap(0, 0).position(1);
        ok(cl12.clEnqueueFillBuffer(queue.ID, memory, ShortBuffer.wrap(new short[] {1, 2}), 4, 0, 16, 0, null, events));
        ok(cl12.clEnqueueMigrateMemObjects(queue.ID, 1, heap(memory), 0, 1, events, null));
        ok(cl12.clEnqueueBarrierWithWaitList(queue.ID, 1, events, null));
        ok(cl12.clEnqueueMarkerWithWaitList(queue.ID, 0, null, events.position(0)));
        ok(cl.clWaitForEvents(2, pointers(events.get(0), events.get(1))));
        assertEquals(0x00020001, read(memory, 16).getInt(12));
        assertEquals(CL.CL_INVALID_VALUE,
                cl12.clEnqueueFillBuffer(queue.ID, memory, bytes(3), 4, 0, 16, 0, null, null));
    }

    @Test
    void makesAndFillsAnImageArray() {
        CLImageFormatImpl format =
                CLImageFormatImpl.create().setImageChannelOrder(CL.CL_RGBA)
                        .setImageChannelDataType(CL.CL_UNSIGNED_INT8);
        CLImageDescImpl layers = CLImageDescImpl.create().setImageType(CL12.CL_MEM_OBJECT_IMAGE2D_ARRAY)
                .setImageWidth(2).setImageHeight(2).setImageArraySize(3);
        long flags = CL.CL_MEM_COPY_HOST_PTR;
        refused(CL.CL_INVALID_HOST_PTR, cl12.clCreateImage(context.ID, flags, format, layers, bytes(47), error, 0));
        long image = made(cl12.clCreateImage(context.ID, flags, format, layers, counting(48), error, 0));
        IntBuffer color = IntBuffer.wrap(new int[] {9, 8, 7, 6});
        ok(cl12.clEnqueueFillImage(queue.ID, image, color, heap(0, 0, 0), heap(1, 1, 1), 0, null, null));
        ByteBuffer pixels = bytes(48);
        ok(cl.clEnqueueReadImage(queue.ID, image, 1, pointers(0, 0, 0), pointers(2, 2, 3), 0, 0, pixels, 0, null,
                null));
        assertEquals(counting(48).putInt(0, 0x06070809), pixels);
    }

    @Test
    void namesAKernelsArguments() {
        CLKernel kernel = context.createProgram("kernel void k(int first, float second) {}")
                .build("-cl-kernel-arg-info").createCLKernel("k");
        ByteBuffer name = at(2, ByteBuffer.allocate(12));
        PointerBuffer size = heap(0);
        ok(cl12.clGetKernelArgInfo(kernel.ID, 1, CL12.CL_KERNEL_ARG_NAME, 10, name, size));
        assertEquals("second\0", new String(name.array(), 2, (int) size.get(0), StandardCharsets.US_ASCII));
    }

    /** Stands in for JOCL's own {@code concurrencyTest}, which needs two devices. */
    @Test
    void twoSubDevicesShareAContextAndItsEvents() {
        assumeTrue(device.getMaxComputeUnits() >= 2, "needs two compute units");
        PointerBuffer halves = pointers(0, 0);
        PointerBuffer counts = heap(CL12.CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0);
        assertEquals(CL.CL_INVALID_VALUE, cl12.clCreateSubDevices(device.ID, counts, 3, halves, null));
        ok(cl12.clCreateSubDevices(device.ID, counts, 2, halves, null));
        long shared = cl.clCreateContext(null, halves, null, null);
        String[] source = {"kernel void add(global int *p) { atomic_add(p, get_global_id(0)); }"};
        long program = cl.clCreateProgramWithSource(shared, 1, source, null, null);
        ok(cl.clBuildProgram(program, 0, null, null, null));
        long add = made(cl.clCreateKernel(program, "add", error, 0));
        long sum = made(cl.clCreateBuffer(shared, CL.CL_MEM_COPY_HOST_PTR, 4, bytes(4), error, 0));
        ok(cl.clSetKernelArg(add, 0, 8, pointers(sum).getBuffer()));

        long[] queues = new long[2];
        PointerBuffer done = pointers(0, 0);
        for (int i = 0; i < 2; i++) {
            queues[i] = made(cl.clCreateCommandQueue(shared, halves.get(i), 0, error, 0));
            PointerBuffer previous = i == 0 ? null : pointers(done.get(0));
            ok(cl.clEnqueueNDRangeKernel(queues[i], add, 1, null, pointers(100), null, i, previous, done.position(i)));
        }
        ByteBuffer result = bytes(4);
        ok(cl.clEnqueueReadBuffer(queues[0], sum, 1, 0, 4, result, 2, done.rewind(), null));
        assertEquals(2 * 4950, result.getInt(0));
        ok(cl12.clReleaseDevice(halves.get(1)));
        assertEquals(CL.CL_INVALID_DEVICE, cl12.clRetainDevice(halves.get(1) + 1));
    }
}
