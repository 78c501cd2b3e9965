package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Direct copies of heap buffers and arrays, for the parameters that accept them. Native code never sees the Java
 * heap, so it may block or call back at any time.
 *
 * <p>A heap buffer stands for its values, and a direct one for its bytes, whatever the byte order of its view.
 */
final class Staging {
    private Staging() {
    }

    /** The buffer itself if it is direct or null, and else a copy. */
    static Buffer direct(Buffer buffer) {
        return buffer == null || buffer.isDirect() ? buffer : copy(buffer);
    }

    /** A direct copy of everything from the position to the capacity. */
    static ByteBuffer copy(Buffer buffer) {
        int size = Math.multiplyExact(buffer.capacity() - buffer.position(), Extents.elementSize(buffer));
        ByteBuffer copy = ByteBuffer.allocateDirect(size).order(storedOrder(buffer));
        transfer(view(buffer), view(copy, buffer));
        return copy.order(ByteOrder.nativeOrder());
    }

    /** Turns what the buffer's {@code get} gives into what native code reads there, and the other way round. */
    static int raw(Buffer buffer, int value) {
        return storedOrder(buffer) == ByteOrder.nativeOrder() ? value : Integer.reverseBytes(value);
    }

    static long raw(Buffer buffer, long value) {
        return storedOrder(buffer) == ByteOrder.nativeOrder() ? value : Long.reverseBytes(value);
    }

    /** The order in which the buffer's values lie in the memory that native code sees. */
    private static ByteOrder storedOrder(Buffer buffer) {
        return !buffer.isDirect() ? ByteOrder.nativeOrder()
                : buffer instanceof ByteBuffer ? ((ByteBuffer) buffer).order()
                : buffer instanceof ShortBuffer ? ((ShortBuffer) buffer).order()
                : buffer instanceof CharBuffer ? ((CharBuffer) buffer).order()
                : buffer instanceof IntBuffer ? ((IntBuffer) buffer).order()
                : buffer instanceof FloatBuffer ? ((FloatBuffer) buffer).order()
                : buffer instanceof LongBuffer ? ((LongBuffer) buffer).order()
                : ((DoubleBuffer) buffer).order();
    }

    /** Brings back what a call wrote to the result of {@link #direct(Buffer)}, and passes its result on. */
    static long copyBack(long result, Buffer staged, Buffer original) {
        if (staged != original && result >= 0) {
            transfer(view((ByteBuffer) staged, original), view(original));
        }
        return result;
    }

    static PointerBuffer direct(PointerBuffer pointers) {
        if (pointers == null || pointers.isDirect()) {
            return pointers;
        }
        return PointerBuffer.wrap(copy(elements(pointers)));
    }

    static long copyBack(long result, PointerBuffer staged, PointerBuffer original) {
        if (staged != original && result >= 0) {
            transfer(view(staged.getBuffer()), elements(original));
        }
        return result;
    }

    static PointerBuffer pointers(LongBuffer words) {
        return words == null ? null : PointerBuffer.wrap(copy(words));
    }

    static LongBuffer wrap(long[] array, int offset) {
        return array == null ? null : LongBuffer.wrap(array, checkOffset(offset, array.length), 1);
    }

    static ByteBuffer wrap(byte[] array, int offset) {
        return array == null ? null : ByteBuffer.wrap(array, checkOffset(offset, array.length), 1);
    }

    static int checkOffset(int offset, int length) {
        if (offset < 0 || offset >= length) {
            throw new IllegalArgumentException("the offset " + offset + " is outside an array of length " + length);
        }
        return offset;
    }

    /** Without the NULs that some callers end their strings with. */
    static byte[] utf8(String text) {
        if (text == null) {
            return null;
        }
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == '\0') {
            end--;
        }
        return text.substring(0, end).getBytes(StandardCharsets.UTF_8);
    }

    /** The bytes of a C string, which ends at its NUL or else at the buffer's capacity. */
    static byte[] text(ByteBuffer buffer) {
        if (buffer == null) {
            return null;
        }
        ByteBuffer bytes = toCapacity(buffer.duplicate()).slice();
        int length = 0;
        while (length < bytes.limit() && bytes.get(length) != 0) {
            length++;
        }
        byte[] text = new byte[length];
        bytes.get(text);
        return text;
    }

    static <B extends Buffer> B toCapacity(B buffer) {
        buffer.limit(buffer.capacity());
        return buffer;
    }

    private static Buffer elements(PointerBuffer pointers) {
        return view(pointers.getBuffer()).position(pointers.position());
    }

    /** A duplicate that reaches to the capacity. */
    private static Buffer view(Buffer buffer) {
        return toCapacity(buffer instanceof ByteBuffer ? ((ByteBuffer) buffer).duplicate()
                : buffer instanceof ShortBuffer ? ((ShortBuffer) buffer).duplicate()
                : buffer instanceof CharBuffer ? ((CharBuffer) buffer).duplicate()
                : buffer instanceof IntBuffer ? ((IntBuffer) buffer).duplicate()
                : buffer instanceof FloatBuffer ? ((FloatBuffer) buffer).duplicate()
                : buffer instanceof LongBuffer ? ((LongBuffer) buffer).duplicate()
                : ((DoubleBuffer) buffer).duplicate());
    }

    /** The bytes as elements of the same type as {@code like}'s. */
    private static Buffer view(ByteBuffer bytes, Buffer like) {
        return like instanceof ByteBuffer ? bytes.duplicate()
                : like instanceof ShortBuffer ? bytes.asShortBuffer()
                : like instanceof CharBuffer ? bytes.asCharBuffer()
                : like instanceof IntBuffer ? bytes.asIntBuffer()
                : like instanceof FloatBuffer ? bytes.asFloatBuffer()
                : like instanceof LongBuffer ? bytes.asLongBuffer()
                : bytes.asDoubleBuffer();
    }

    private static void transfer(Buffer from, Buffer to) {
        if (to instanceof ByteBuffer) {
            ((ByteBuffer) to).put((ByteBuffer) from);
        } else if (to instanceof ShortBuffer) {
            ((ShortBuffer) to).put((ShortBuffer) from);
        } else if (to instanceof CharBuffer) {
            ((CharBuffer) to).put((CharBuffer) from);
        } else if (to instanceof IntBuffer) {
            ((IntBuffer) to).put((IntBuffer) from);
        } else if (to instanceof FloatBuffer) {
            ((FloatBuffer) to).put((FloatBuffer) from);
        } else if (to instanceof LongBuffer) {
            ((LongBuffer) to).put((LongBuffer) from);
        } else {
            ((DoubleBuffer) to).put((DoubleBuffer) from);
        }
    }
}
