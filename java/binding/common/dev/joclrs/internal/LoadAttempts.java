package dev.joclrs.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** The tries to extract and load one library. A folder may forbid either, so each failure is kept for the message. */
final class LoadAttempts {
    private final List<String> failures = new ArrayList<>();

    /** Extracts a library to a folder, and loads it. */
    interface Loader {
        void loadIn(Path folder) throws IOException;
    }

    /** Says whether it worked. {@code what} is to go before the folder's name. */
    boolean attempt(String what, String folder, Loader loader) {
        try {
            loader.loadIn(Paths.get(folder).toAbsolutePath());
            return true;
        } catch (IOException | RuntimeException | UnsatisfiedLinkError cause) {
            failures.add(what + " " + folder + ": " + cause);
            return false;
        }
    }

    /** Tries {@code preferred}, unless it is null, and then the temporary folders. */
    void loadPrivateCopy(String name, String preferred, Loader loader) throws IOException {
        String[] folders = {preferred, System.getProperty("java.io.tmpdir"), System.getenv("XDG_RUNTIME_DIR"),
            "/var/tmp"};
        for (String folder : folders) {
            if (folder != null && attempt("a private copy in", folder, loader)) {
                return;
            }
        }
        throw new IOException(name + " could not be loaded. It needs glibc 2.34 or later, and a folder that allows"
                + " writing and execution, which -Djoclrs.cache_dir can name. Tried " + String.join("; ", failures));
    }
}
