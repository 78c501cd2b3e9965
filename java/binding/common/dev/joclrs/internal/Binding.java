package dev.joclrs.internal;

/** Every OpenCL function that some release of JOCL declares. */
public abstract class Binding extends SharedMemoryCalls {
    protected Binding() {
        Startup.require();
    }

    @Override
    public int clReleaseContext(long context) {
        return clReleaseContextImpl(context, 0, 0);
    }

    /**
     * The step of {@code clReleaseContext} that stock JOCL makes public. The error handler's reference and the
     * function's address are ignored, since the context determines both.
     */
    public int clReleaseContextImpl(long context, long handler, long address) {
        return super.clReleaseContext(context);
    }
}
