package dev.joclrs.internal;

import com.jogamp.opencl.CLException;
import java.io.IOException;
import java.net.URL;
import java.util.Arrays;

/** Loads the native code, once for each class loader: ours, or else that of stock JOCL. */
public final class Startup {
    static final String EXCLUDE = "Exclude org.jogamp.jocl:jocl and org.jogamp.jocl:jocl-main.";

    /** A class that every stock JOCL has, and that our jars leave out. */
    private static final String STOCK_CLASS = "com/jogamp/opencl/llb/impl/CLDynamicLibraryBundleInfo$1.class";

    private static final String NO_DEVICE = "the built-in device is not available: ";

    private static boolean tried;
    /** Why our library can't be used, or null. */
    private static Throwable failure;
    private static boolean usesStock;

    private Startup() {
    }

    /** Whether our library has loaded. */
    public static synchronized boolean isAvailable() {
        if (!tried) {
            tried = true;
            warnOfStockJocl();
            try {
                NativeLibrary.load();
            } catch (IOException | RuntimeException | LinkageError cause) {
                failure = cause;
            }
            startBinding();
        }
        return failure == null;
    }

    private static void startBinding() {
        try {
            GlueGen.start();
            if (failure == null) {
                bind();
            } else if (!"builtin".equals(Settings.early("platforms"))) {
                startStockBinding();
            }
        } catch (IOException | RuntimeException | LinkageError cause) {
            failure = failure == null ? cause
                    : new IOException(failure.getMessage() + ". " + cause.getMessage(), cause);
        }
        if (failure != null && !Arrays.asList("off", "error").contains(Settings.early("log"))) {
            Log.warn(whyNoDevice() + (usesStock ? ". Installed drivers run on JogAmp's own binding" : ""));
        }
    }

    private static void startStockBinding() throws IOException {
        URL library = JogampNatives.bundled("jocl");
        // Without one, the stock binding looks on the library path.
        if (library != null) {
            JogampNatives.load("jocl", library, GlueGen.folderForLibraries());
        }
        usesStock = true;
    }

    /** Whether calls go to stock JOCL's binding, which the build has put into the jar under other names. */
    public static synchronized boolean usesStock() {
        return !isAvailable() && usesStock;
    }

    /** Null if our library has loaded. */
    public static synchronized String whyNoDevice() {
        return isAvailable() ? null : NO_DEVICE + failure.getMessage();
    }

    /** The build routes the message of JOCL's own exception, which names no cause, through this. */
    public static synchronized String explain(String message) {
        return message + ": " + (usesStock() ? "no OpenCL driver is installed, and " : "") + whyNoDevice();
    }

    /** Throws a {@code CLException} if neither binding can be used, or if a setting is mistyped. */
    public static void require() {
        if (isAvailable()) {
            Settings.apply();
        } else if (!usesStock()) {
            CLException exception = new CLException("jocl-rs is not available: " + failure.getMessage());
            exception.initCause(failure);
            throw exception;
        }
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
