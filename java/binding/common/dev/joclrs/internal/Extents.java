package dev.joclrs.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;

/**
 * Measures a direct buffer for native code, which trusts that it is direct. An extent holds the position in bytes in
 * its high half, and the bytes from there to the capacity in its low half.
 */
final class Extents {
    private Extents() {
    }

    /** For a buffer that OpenCL reads. */
    static long of(Buffer buffer) {
        if (buffer == null) {
            return 0;
        }
        if (!buffer.isDirect()) {
            throw new IllegalArgumentException("the argument " + buffer + " is not a direct buffer");
        }
        long position = buffer.position();
        return (position << Integer.SIZE | buffer.capacity() - position) * elementSize(buffer);
    }

    /** For a buffer that OpenCL writes. A read-only one may be a file's read-only pages. */
    static long writable(Buffer buffer) {
        long extent = of(buffer);
        if (buffer != null && buffer.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        return extent;
    }

    static int elementSize(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return Byte.BYTES;
        }
        if (buffer instanceof LongBuffer || buffer instanceof DoubleBuffer) {
            return Long.BYTES;
        }
        return buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? Integer.BYTES : Short.BYTES;
    }
}
