package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.CLMemObjBinding;
import com.jogamp.opencl.llb.gl.CLGL;
import com.jogamp.opencl.llb.impl.CLImpl;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What only the releases up to 2.3.2 have. */
class SplitInterfacesTest extends OnDevice {
    @Test
    void thePlatformsBindingIsACLMemObjBinding() {
        CLMemObjBinding binding = cl;
        long memory = buffer(CLMemObjBinding.CL_MEM_READ_WRITE, 48, null);
        PointerBuffer size = pointers(0);
        AtomicLong destroyed = new AtomicLong();
        ok(binding.clRetainMemObject(memory));
        ok(binding.clSetMemObjectDestructorCallback(memory, destroyed::set));
        ok(binding.clReleaseMemObject(memory));
        ok(binding.clGetMemObjectInfo(memory, CLMemObjBinding.CL_MEM_SIZE, 8, size.getBuffer(), null));
        ok(binding.clReleaseMemObject(memory));
        assertEquals(48, size.get(0));
        assertEquals(memory, destroyed.get());
    }

    @Test
    void theAddressTableKnowsTheFunctions() {
        assertTrue(((CLImpl) cl).getAddressTable().isFunctionAvailable("clSetMemObjectDestructorCallback"));
        assertFalse(((CLImpl) cl).getAddressTable().isFunctionAvailable("clSVMAlloc"));
    }

    @Test
    void openGlSharingIsRefused() {
        CLGL gl = (CLGL) cl;
        refused(CL.CL_INVALID_OPERATION, gl.clCreateFromGLBuffer(context.ID, CL.CL_MEM_READ_WRITE, 1, error, 0));
        assertEquals(CL.CL_INVALID_OPERATION, gl.clGetGLObjectInfo(buffer(8), new int[1], 0, new int[1], 0));
    }
}
