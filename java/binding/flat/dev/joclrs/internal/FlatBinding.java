package dev.joclrs.internal;

import com.jogamp.opencl.llb.impl.CLImageDescImpl;
import com.jogamp.opencl.llb.impl.CLImageFormatImpl;
import java.nio.Buffer;
import java.nio.IntBuffer;

/** Adds the functions whose parameters' types came with JOCL 2.4. */
public abstract class FlatBinding extends Binding {
    protected FlatBinding() {
    }

    public long clCreateImage(long context, long flags, CLImageFormatImpl format, CLImageDescImpl description,
            Buffer host, IntBuffer error) {
        return createImage(context, flags, format, description == null ? null : description.getBuffer(), host, error);
    }

    public long clCreateImage(long context, long flags, CLImageFormatImpl format, CLImageDescImpl description,
            Buffer host, int[] error, int errorOffset) {
        return clCreateImage(context, flags, format, description, host, Results.slot(error, errorOffset));
    }
}
