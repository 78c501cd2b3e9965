package dev.joclrs.internal;

import static dev.joclrs.internal.Extents.writable;
import static dev.joclrs.internal.Results.created;
import static dev.joclrs.internal.Results.directSlot;
import static dev.joclrs.internal.Results.sized;
import static dev.joclrs.internal.Results.slot;
import static dev.joclrs.internal.Staging.copyBack;
import static dev.joclrs.internal.Staging.direct;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.impl.CLMemObjectDestructorCallback;
import java.nio.Buffer;
import java.nio.IntBuffer;

/** The four methods of {@code CLMemObjBinding}, and then buffers, pipes and migration. */
public abstract class MemoryCalls extends ContextCalls {
    private static final long READ_ONLY = 1 << 2;
    private static final long USE_HOST_PTR = 1 << 3;

    MemoryCalls() {
    }

    public int clGetMemObjectInfo(long memory, int name, long size, Buffer value, PointerBuffer sizeOut) {
        return sized(directSlot(sizeOut), getMemObjectInfo(memory, name, size, value, writable(value)));
    }

    public native int clRetainMemObject(long memory);

    public native int clReleaseMemObject(long memory);

    public int clSetMemObjectDestructorCallback(long memory, CLMemObjectDestructorCallback callback) {
        return setDestructorCallback(memory, callback);
    }

    public long clCreateBuffer(long context, long flags, long size, Buffer host, IntBuffer error) {
        Buffer memory = hostMemory(flags, host);
        return createdFrom(host, memory, slot(error), createBuffer(context, flags, size, memory, Extents.of(memory)));
    }

    public long clCreateBuffer(long context, long flags, long size, Buffer host, int[] error, int errorOffset) {
        return Plain.CL.clCreateBuffer(context, flags, size, host, slot(error, errorOffset));
    }

    public long clCreateSubBuffer(long buffer, long flags, int type, Buffer region, IntBuffer error) {
        Buffer staged = direct(region);
        return created(slot(error), createSubBuffer(buffer, flags, type, staged, Extents.of(staged)));
    }

    public long clCreateSubBuffer(long buffer, long flags, int type, Buffer region, int[] error,
            int errorOffset) {
        return Plain.CL.clCreateSubBuffer(buffer, flags, type, region, slot(error, errorOffset));
    }

    public long clCreatePipe(long context, long flags, int packetSize, int packets, PointerBuffer properties,
            IntBuffer error) {
        return created(slot(error), createPipe(context, flags, packetSize, packets, direct(properties)));
    }

    public long clCreatePipe(long context, long flags, int packetSize, int packets, PointerBuffer properties,
            int[] error, int errorOffset) {
        return Plain.CL.clCreatePipe(context, flags, packetSize, packets, properties, slot(error, errorOffset));
    }

    public int clGetPipeInfo(long pipe, int name, long size, Buffer value, PointerBuffer sizeOut) {
        Buffer staged = direct(value);
        long result = getPipeInfo(pipe, name, size, staged, writable(staged));
        return sized(sizeOut, copyBack(result, staged, value));
    }

    public int clEnqueueMigrateMemObjects(long queue, int count, PointerBuffer objects, long flags, int waits,
            PointerBuffer waitList, PointerBuffer event) {
        PointerBuffer out = direct(event);
        return (int) copyBack(enqueueMigrate(queue, count, direct(objects), flags, waits, direct(waitList), out), out,
                event);
    }

    public native int clEnqueueMigrateMemObjectEXT(long queue, int count, PointerBuffer objects, long flags,
            int waits, PointerBuffer waitList, PointerBuffer event);

    /**
     * The direct buffer to make a memory object from. One that {@code CL_MEM_USE_HOST_PTR} can't share gives null,
     * and so {@code CL_INVALID_HOST_PTR}: the heap moves, and a read-only buffer may be a file's read-only pages.
     * Those are copied for an object that kernels only read, since a write to them must not fault.
     */
    static Buffer hostMemory(long flags, Buffer host) {
        if (host == null || (flags & USE_HOST_PTR) == 0) {
            return direct(host);
        }
        if (!host.isDirect()) {
            return null;
        }
        if (host.isReadOnly()) {
            return (flags & READ_ONLY) == 0 ? null : Staging.copy(host);
        }
        return host;
    }

    /** As {@link Results#created}, for an object that was made from the {@link #hostMemory} of {@code host}. */
    static long createdFrom(Buffer host, Buffer memory, IntBuffer errorSlot, long result) {
        if (result > 0 && memory != null && memory != host && host.isDirect()) {
            Mappings.copied(result, host, Extents.of(host));
        }
        return created(errorSlot, result);
    }

    private static native long getMemObjectInfo(long memory, int name, long size, Buffer value, long extent);

    private static native int setDestructorCallback(long memory, Object callback);

    private static native long createBuffer(long context, long flags, long size, Buffer host, long extent);

    private static native long createSubBuffer(long buffer, long flags, int type, Buffer region, long extent);

    private static native long createPipe(long context, long flags, int packetSize, int packets,
            PointerBuffer properties);

    private static native long getPipeInfo(long pipe, int name, long size, Buffer value, long extent);

    private static native int enqueueMigrate(long queue, int count, PointerBuffer objects, long flags, int waits,
            PointerBuffer waitList, PointerBuffer event);
}
