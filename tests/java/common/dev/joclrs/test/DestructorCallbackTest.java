package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLImageFormat;
import com.jogamp.opencl.CLMemory;
import com.jogamp.opencl.llb.CL;
import com.jogamp.opencl.llb.impl.CLMemObjectDestructorCallback;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnDevice.ANY_DRIVER)
class DestructorCallbackTest extends OnDevice {
    private final List<String> calls = new CopyOnWriteArrayList<>();

    private void record(long memory, String name) {
        ok(cl.clSetMemObjectDestructorCallback(memory, id -> calls.add(id == memory ? name : "wrong handle")));
    }

    /** The built-in driver calls back inside the last release; an installed one may do so later. */
    private void assertCalls(String... expected) {
        if (!isBuiltin()) {
            await(() -> calls.size() >= expected.length);
        }
        assertEquals(Arrays.asList(expected), calls);
    }

    @Test
    void runNewestFirstInsideTheLastRelease() {
        long memory = buffer(64);
        Thread caller = Thread.currentThread();
        CLMemObjectDestructorCallback twice =
                id -> calls.add(Thread.currentThread() == caller || !isBuiltin() ? "twice" : "elsewhere");
        record(memory, "first");
        ok(cl.clSetMemObjectDestructorCallback(memory, twice));
        ok(cl.clSetMemObjectDestructorCallback(memory, twice));
        record(memory, "last");
        ok(cl.clRetainMemObject(memory));
        ok(cl.clReleaseMemObject(memory));
        assertCalls();
        ok(cl.clReleaseMemObject(memory));
        assertCalls("last", "twice", "twice", "first");
    }

    @Test
    void aNullCallbackIsRefused() {
        assertEquals(CL.CL_INVALID_VALUE, cl.clSetMemObjectDestructorCallback(buffer(64), null));
    }

    @Test
    void oneThatThrowsIsLoggedAndTheRestRun() {
        long memory = buffer(64);
        record(memory, "older");
        ok(cl.clSetMemObjectDestructorCallback(memory, id -> {
            throw new AssertionError("thrown on purpose");
        }));
        String log = standardErrorOf(() -> {
            ok(cl.clReleaseMemObject(memory));
            assertCalls("older");
        });
        assertTrue(log.contains("destructor callback threw") && log.contains("thrown on purpose"), log);
    }

    @Test
    void aSubBufferKeepsItsParent() {
        long parent = buffer(CL.CL_MEM_COPY_HOST_PTR, 64, counting(64));
        long part = subBuffer(parent, 0, 16);
        record(parent, "parent");
        ok(cl.clReleaseMemObject(parent));
        assertEquals(counting(16), read(part, 16));
        assertCalls();
        ok(cl.clReleaseMemObject(part));
        await(() -> calls.contains("parent"));
    }

    @Test
    void aPendingCommandKeepsItsBufferAndCallsBackOnADaemon() {
        long memory = buffer(CL.CL_MEM_COPY_HOST_PTR, 64, counting(64));
        Thread caller = Thread.currentThread();
        ok(cl.clSetMemObjectDestructorCallback(memory,
                id -> calls.add(Thread.currentThread()
                        .isDaemon() || Thread.currentThread() == caller ? "ok" : "user")));
        PointerBuffer gate = gate();
        ByteBuffer contents = bytes(64);
        ok(cl.clEnqueueReadBuffer(queue.ID, memory, CL.CL_FALSE, 0, 64, contents, 1, gate, null));
        ok(cl.clReleaseMemObject(memory));
        assertCalls();
        open(gate);
        await(() -> !calls.isEmpty());
        queue.finish();
        assertCalls("ok");
        assertEquals(counting(64), contents);
    }

    @Test
    void aCallbackMayUseTheBindingOnThisThreadAndAnother() {
        long memory = buffer(64);
        long other = buffer(64);
        record(other, "other");
        ok(cl.clSetMemObjectDestructorCallback(memory, id -> {
            calls.add("own handle: " + cl.clRetainMemObject(id));
            CompletableFuture.runAsync(() -> cl.clReleaseMemObject(other)).join();
        }));
        ok(cl.clReleaseMemObject(memory));
        assertCalls("own handle: " + CL.CL_INVALID_MEM_OBJECT, "other");
    }

    @Test
    void theCallbackIsKeptUntilItHasRunAndNoLonger() {
        long memory = buffer(64);
        Reference<?> callback = register(memory, CL.CL_SUCCESS);
        System.gc();
        ok(cl.clReleaseMemObject(memory));
        assertCalls("ran");
        awaitCollection(callback);
        awaitCollection(register(memory, CL.CL_INVALID_MEM_OBJECT));
    }

    private Reference<?> register(long memory, int status) {
        CLMemObjectDestructorCallback callback = id -> calls.add("ran");
        assertEquals(status, cl.clSetMemObjectDestructorCallback(memory, callback));
        return new WeakReference<>(callback);
    }

    @Test
    void imagesHaveThemToo() {
        CLImageFormat format = new CLImageFormat(CLImageFormat.ChannelOrder.RGBA, CLImageFormat.ChannelType.FLOAT);
        CLMemory<?> flat = context.createImage2d(4, 4, format);
        CLMemory<?> deep = context.createImage3d(4, 4, 4, format);
        assertEquals(CL.CL_MEM_OBJECT_IMAGE2D, memoryInfo(flat.ID, CL.CL_MEM_TYPE));
        assertEquals(CL.CL_MEM_OBJECT_IMAGE3D, memoryInfo(deep.ID, CL.CL_MEM_TYPE));
        flat.registerDestructorCallback(memory -> calls.add("flat"));
        deep.registerDestructorCallback(memory -> calls.add("deep"));
        deep.release();
        assertCalls("deep");
        flat.release();
        assertCalls("deep", "flat");
    }
}
