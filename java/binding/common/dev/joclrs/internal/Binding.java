package dev.joclrs.internal;

/** Every OpenCL function that some release of JOCL declares. */
public abstract class Binding extends SharedMemoryCalls {
    protected Binding() {
        Startup.require();
    }
}
