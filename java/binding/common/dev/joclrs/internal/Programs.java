package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import java.io.ByteArrayOutputStream;
import java.nio.Buffer;
import java.nio.LongBuffer;

/** The sources and binaries that programs are made from. */
final class Programs {
    private Programs() {
    }

    /**
     * The source as UTF-8, or null if the arguments are not valid. A length counts characters, as JOCL means it; 0 or
     * one beyond the end, such as a count of bytes, is the whole string.
     */
    static byte[] join(int count, String[] strings, PointerBuffer lengths) {
        if (strings == null || count <= 0 || count > strings.length || lengths != null && !holds(lengths, count)) {
            return null;
        }
        ByteArrayOutputStream source = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            String string = strings[i];
            if (string == null) {
                return null;
            }
            long length = lengths == null ? 0 : element(lengths, i);
            boolean whole = length <= 0 || length >= string.length();
            byte[] bytes = Staging.utf8(whole ? string : string.substring(0, (int) length));
            source.write(bytes, 0, bytes.length);
        }
        return source.toByteArray();
    }

    /** Whether a length is beyond its binary's buffer. That is known only where {@code referenceBuffer} put it. */
    static boolean isCutShort(int count, PointerBuffer lengths, PointerBuffer binaries) {
        if (lengths == null || binaries == null || !holds(lengths, count) || !holds(binaries, count)) {
            return false;
        }
        for (int i = 0; i < count && i < binaries.remaining(); i++) {
            Buffer binary = binaries.getReferencedBuffer(binaries.position() + i);
            long size = binary == null ? -1 : (long) binary.capacity() * Extents.elementSize(binary);
            if (Long.compareUnsigned(element(lengths, i), size) > 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean holds(PointerBuffer pointers, int count) {
        return count <= pointers.capacity() - pointers.position();
    }

    private static long element(PointerBuffer pointers, int index) {
        return ((LongBuffer) pointers.getBuffer()).get(pointers.position() + index);
    }
}
