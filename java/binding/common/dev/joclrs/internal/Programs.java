package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.io.ByteArrayOutputStream;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;

/** The sources and binaries that programs are made from, and the names of their kernels. */
final class Programs {
    private static final int CL_PROGRAM_KERNEL_NAMES = 0x1168;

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

    static String kernelName(ProgramCalls cl, long kernel) {
        return text((size, value, out) -> cl.clGetKernelInfo(kernel, CL.CL_KERNEL_FUNCTION_NAME, size, value, out));
    }

    static String kernelNames(ProgramCalls cl, long program) {
        return text((size, value, out) -> cl.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, value, out));
    }

    /** Empty if the query fails. */
    private static String text(Query query) {
        PointerBuffer size = PointerBuffer.allocateDirect(1);
        query.ask(0, null, size);
        ByteBuffer value = ByteBuffer.allocateDirect((int) size.get(0));
        query.ask(value.capacity(), value, null);
        return new String(Staging.text(value), StandardCharsets.UTF_8);
    }

    private static boolean holds(PointerBuffer pointers, int count) {
        return count <= pointers.capacity() - pointers.position();
    }

    static long element(PointerBuffer pointers, int index) {
        LongBuffer words = (LongBuffer) pointers.getBuffer();
        return Staging.raw(words, words.get(pointers.position() + index));
    }

    private interface Query {
        int ask(long size, Buffer value, PointerBuffer sizeOut);
    }
}
