package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.CL12;
import com.jogamp.opencl.llb.CL20;
import com.jogamp.opencl.llb.impl.CLImpl20;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OpenCl20Test extends OnDevice {
    private final CL20 cl20 = new CLImpl20();

    @Test
    void theBuiltinDriverIsOpenCl12AndRefusesWhatItLacks() {
        assertTrue(CLPlatform.getLowLevelCLInterfaceForDevice(device.ID) instanceof CL12);
        assertNull(cl20.clSVMAlloc(context.ID, CL.CL_MEM_READ_WRITE, 64, 3));
        refused(CL.CL_INVALID_OPERATION, cl20.clCreatePipe(context.ID, 0, 4, 4, null, error, 0));
        assertEquals(CL.CL_INVALID_OPERATION, cl20.clTerminateContextKHR(context.ID));
    }

    @Test
    void sharedMemoryStaysUnderItsBufferAfterAFree() {
        ByteBuffer shared = cl20.clSVMAlloc(context.ID, CL.CL_MEM_READ_WRITE, 64 << 20, 0).putInt(0, 7);
        cl20.clSVMFree(context.ID, shared);
        cl20.clSVMFree(context.ID, shared);
        assertEquals(7, shared.getInt(0));
        CLKernel kernel = kernel("kernel void k(global int *p) {}");
        assertEquals(CL.CL_INVALID_ARG_VALUE, cl20.clSetKernelArgSVMPointer(kernel.ID, 0, shared));
    }

    @Test
    @Tag(ANY_DRIVER)
    void directPropertiesPassAsTheirBytes() {
        ByteBuffer properties = bytes(24).putLong(0, CL.CL_QUEUE_PROPERTIES).putLong(8, CL.CL_QUEUE_PROFILING_ENABLE);
        long own = cl20.clCreateCommandQueueWithProperties(context.ID, device.ID,
                ByteOrderTest.bigEndian(properties).asLongBuffer(), null);
        ByteBuffer value = bytes(8);
        ok(cl.clGetCommandQueueInfo(own, CL.CL_QUEUE_PROPERTIES, 8, value, null));
        assertEquals(CL.CL_QUEUE_PROFILING_ENABLE, value.getLong(0));
        ok(cl.clReleaseCommandQueue(own));
    }

    @Test
    @Tag(ANY_DRIVER)
    void kernelsAndCommandsReachSharedVirtualMemory() {
        long[] properties = {CL.CL_QUEUE_PROPERTIES, CL.CL_QUEUE_PROFILING_ENABLE, 0};
        long own = made(cl20.clCreateCommandQueueWithProperties(context.ID, device.ID, properties, 0, error, 0));
        ByteBuffer shared = cl20.clSVMAlloc(context.ID, CL.CL_MEM_READ_WRITE, 64, 0);
        ok(cl20.clEnqueueSVMMemFill(own, shared, IntBuffer.wrap(new int[] {20}), 4, 64, 0, null, null));
        CLKernel twice = kernel("kernel void twice(global int *p) { p[15] *= 2; }");
        ok(cl20.clSetKernelArgSVMPointer(twice.ID, 0, shared));
        ok(cl.clEnqueueTask(own, twice.ID, 0, null, null));
        ByteBuffer copy = bytes(64);
        assertEquals(CL.CL_INVALID_VALUE, cl20.clEnqueueSVMMemcpy(own, 1, copy, shared, 65, 0, null, null));
        ok(cl20.clEnqueueSVMMemcpy(own, 1, copy, shared, 64, 0, null, null));
        assertEquals(40, copy.getInt(60));
        ok(cl20.clEnqueueSVMMap(own, 1, CL.CL_MAP_READ, shared, 64, 0, null, null));
        assertEquals(copy, shared);
        ok(cl20.clEnqueueSVMUnmap(own, shared, 0, null, null));
        ok(cl.clFinish(own));
        cl20.clSVMFree(context.ID, shared);
        PointerBuffer freed = pointers(0).referenceBuffer(0, shared);
        assertEquals(CL.CL_INVALID_VALUE, cl20.clEnqueueSVMFree(own, 1, freed, null, null, 0, null, null));
    }
}
