package dev.joclrs.test;

/** Makes objects through other_library.c, so that the binding hears nothing of them. */
final class OtherLibrary {
    static {
        System.load(System.getProperty("otherLibrary"));
    }

    private OtherLibrary() {
    }

    static native long context(long device);

    static native long queue(long context, long device);

    static native long buffer(long context, long size);

    static native long userEvent(long context);

    static native long sampler(long context);

    /** {@code store(global long *out, long value, sampler_t unused)}, which alone keeps its program. */
    static native long kernel(long context);

    static native long subDevice(long device);

    static native int releaseBuffer(long buffer);
}
