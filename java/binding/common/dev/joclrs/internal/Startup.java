package dev.joclrs.internal;

import com.jogamp.opencl.CLException;
import java.io.IOException;
import java.net.URL;

/** Loads the native code, once for each class loader. */
public final class Startup {
    static final String EXCLUDE = "Exclude org.jogamp.jocl:jocl and org.jogamp.jocl:jocl-main.";

    /** A class that every stock JOCL has, and that our jars leave out. */
    private static final String STOCK_CLASS = "com/jogamp/opencl/llb/impl/CLDynamicLibraryBundleInfo$1.class";

    private static boolean tried;
    private static Throwable failure;

    private Startup() {
    }

    /** Whether the library loads. JOCL's own exception names no cause, so a failure is logged too. */
    public static synchronized boolean isAvailable() {
        if (!tried) {
            tried = true;
            try {
                warnOfStockJocl();
                NativeLibrary.load();
                GlueGen.start();
                bind();
            } catch (IOException | RuntimeException | LinkageError cause) {
                failure = cause;
                Log.warn("not available: " + cause.getMessage());
            }
        }
        return failure == null;
    }

    /** Throws a {@code CLException} if the library does not load, or if a setting is mistyped. */
    public static void require() {
        if (!isAvailable()) {
            CLException exception = new CLException("jocl-rs is not available: " + failure.getMessage());
            exception.initCause(failure);
            throw exception;
        }
        Settings.apply();
    }

    private static void warnOfStockJocl() {
        URL stock = Startup.class.getResource("/" + STOCK_CLASS);
        if (stock != null) {
            Log.warn("stock JOCL is on the class path too, so the order of the jars decides which one runs. "
                    + EXCLUDE + " Found: " + stock);
        }
    }

    /** Binds the native methods that need GlueGen. */
    private static native int bind();
}
