package dev.joclrs.internal;

import com.jogamp.opencl.llb.impl.CLImageDescImpl;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Adds the functions whose parameters' types came with JOCL 2.4. */
public abstract class FlatBinding extends Binding {
    @SuppressWarnings("this-escape")
    protected FlatBinding() {
        init();
    }

    /** For subclasses: the constructor calls it, as stock JOCL's does. */
    protected void init() {
    }

    public long clCreateImage(long context, long flags, CLImageFormatImpl format, CLImageDescImpl description,
            Buffer host, IntBuffer error) {
        return createImage(context, flags, format, bytes(description), host, error);
    }

    public long clCreateImage(long context, long flags, CLImageFormatImpl format, CLImageDescImpl description,
            Buffer host, int[] error, int errorOffset) {
        return createImage(context, flags, format, bytes(description), host, Results.slot(error, errorOffset));
    }

    private static ByteBuffer bytes(CLImageDescImpl description) {
        return description == null ? null : description.getBuffer();
    }
}
