package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import com.jogamp.opencl.llb.impl.CLImpl12;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A subclass of the binding sees the calls that it would see with stock JOCL. */
class SubclassTest extends OnDevice {
    private final List<String> calls = new ArrayList<>();
    private final CLImpl12 watched = new CLImpl12() {
        @Override
        protected void init() {
            assertSame(getAddressTable(), addressTable);
            calls.add("init");
        }

        @Override
        public long clCreateBuffer(long owner, long flags, long size, Buffer host, IntBuffer status) {
            calls.add("create with a buffer");
            return super.clCreateBuffer(owner, flags, size, host, status);
        }

        @Override
        public long clCreateBuffer(long owner, long flags, long size, Buffer host, int[] status, int offset) {
            calls.add("create with an array");
            return super.clCreateBuffer(owner, flags, size, host, status, offset);
        }

        @Override
        public int clReleaseMemObject(long memory) {
            calls.add("release");
            return super.clReleaseMemObject(memory);
        }

        @Override
        public int clReleaseContextImpl(long released, long handler, long address) {
            calls.add("release the context");
            return super.clReleaseContextImpl(released, handler, address);
        }
    };

    @Test
    void eachCallReachesOneOverride() {
        ok(watched.clReleaseMemObject(made(watched.clCreateBuffer(context.ID, 0, 8, null, error, 0))));
        assertEquals(Arrays.asList("init", "create with an array", "release"), calls);
    }

    @Test
    void aContextIsReleasedThroughItsPublicStep() {
        long own = watched.clCreateContext(null, pointers(device.ID), null, null);
        ok(watched.clReleaseContext(own));
        assertEquals(CLImpl12.CL_INVALID_CONTEXT, watched.clRetainContext(own));
        assertEquals(Arrays.asList("init", "release the context"), calls);
    }
}
