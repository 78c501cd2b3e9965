package dev.joclrs.internal;

import java.io.PrintStream;

/** Warns on {@code System.err}, which unlike a logger still works in shutdown hooks. */
final class Log {
    private Log() {
    }

    static void warn(String message) {
        System.err.println("[jocl-rs] " + message);
    }

    static void warn(String message, Throwable cause) {
        PrintStream err = System.err;
        synchronized (err) {
            warn(message);
            cause.printStackTrace(err);
        }
    }
}
