package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;

/**
 * Turns a native method's result, or its negative error code, into OpenCL's return value and output parameter.
 *
 * <p>The slot comes first among the arguments, so a useless one is refused before the native method has made an
 * object that would leak.
 */
final class Results {
    private Results() {
    }

    /** Checks a place for one {@code int}, which may be null or on the heap. */
    static IntBuffer slot(IntBuffer buffer) {
        if (buffer == null) {
            return null;
        }
        if (buffer.position() == buffer.capacity()) {
            throw new IllegalArgumentException("the argument " + buffer + " has no room for a result");
        }
        if (buffer.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        return buffer.hasRemaining() ? buffer : Staging.toCapacity(buffer.duplicate());
    }

    static IntBuffer slot(int[] array, int offset) {
        return array == null ? null : IntBuffer.wrap(array, Staging.checkOffset(offset, array.length), 1);
    }

    static IntBuffer directSlot(IntBuffer buffer) {
        Extents.of(buffer);
        return slot(buffer);
    }

    static int status(long result) {
        return result < 0 ? (int) result : CL.CL_SUCCESS;
    }

    static void put(IntBuffer slot, int value) {
        if (slot != null) {
            slot.put(slot.position(), Staging.raw(slot, value));
        }
    }

    /** Returns the handle or 0, and stores the status. */
    static long created(IntBuffer errorSlot, long result) {
        put(errorSlot, status(result));
        return Math.max(result, 0);
    }

    /** Returns the status, and stores the count. */
    static int counted(IntBuffer countSlot, long result) {
        put(countSlot, (int) Math.max(result, 0));
        return status(result);
    }

    static PointerBuffer directSlot(PointerBuffer size) {
        if (size != null) {
            Extents.of(size.getBuffer());
        }
        return size;
    }

    /** Returns a query's status, and stores the size of its value. */
    static int sized(PointerBuffer size, long result) {
        if (size != null && result >= 0) {
            if (size.position() == size.capacity()) {
                return CL.CL_INVALID_VALUE;
            }
            LongBuffer words = (LongBuffer) size.getBuffer();
            words.put(size.position(), Staging.raw(words, result));
        }
        return status(result);
    }
}
