package dev.joclrs.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Loads a copy of our library whose file is deleted at once.
 *
 * <p>A copy stays mapped for ever, so later class loaders take over those of collected ones. The dynamic linker knows
 * a library by its path, and the JVM refuses a path while a live loader has it. So each loader tries the same paths in
 * the same order. They name the library and the settings, since a runtime keeps those that it has started with.
 */
final class PrivateCopies implements LoadAttempts.Loader {
    /** With as many copies in use, a garbage collection is tried before one more is made. */
    private static final int COPIES_BEFORE_COLLECTION = 2;
    /** The JVM frees a collected loader's libraries on a thread of its own. */
    private static final long NANOS_FOR_UNLOADING = TimeUnit.MILLISECONDS.toNanos(200);
    /** A literal is the same object in every class loader. */
    private static final Object PROCESS_LOCK = "dev.joclrs.internal.PrivateCopies";

    private final PackedLibrary packed;

    PrivateCopies(PackedLibrary packed) {
        this.packed = packed;
    }

    @Override
    public void loadIn(Path parent) throws IOException {
        synchronized (PROCESS_LOCK) {
            Path folder = makeFolder(parent);
            Path extracted = folder.resolve(PackedLibrary.NAME);
            try {
                packed.extract(extracted);
                if (!loadUnused(extracted, COPIES_BEFORE_COLLECTION)) {
                    System.gc();
                    LockSupport.parkNanos(NANOS_FOR_UNLOADING);
                    loadUnused(extracted, Integer.MAX_VALUE);
                }
            } finally {
                // Not Files.delete: a failure here must not undo a load that worked.
                for (File file : folder.toFile().listFiles()) {
                    file.delete();
                }
                folder.toFile().delete();
            }
        }
    }

    /** The folder is new, so nobody else can have put anything there. */
    private static Path makeFolder(Path parent) throws IOException {
        try {
            Path process = Files.readSymbolicLink(Paths.get("/proc/self"));
            return Files.createDirectory(parent.resolve("jocl-rs-process-" + process),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException nameIsTaken) {
            return Files.createTempDirectory(parent, "jocl-rs-");
        }
    }

    /** Says whether one of the first {@code count} paths was free. */
    private boolean loadUnused(Path extracted, int count) throws IOException {
        String prefix = "libjocl_rs-" + packed.sha256.substring(0, 16) + "-" + Settings.digest() + "-";
        for (int number = 0; number < count; number++) {
            Path library = Files.move(extracted, extracted.resolveSibling(prefix + number + ".so"));
            try {
                System.load(library.toString());
                return true;
            } catch (UnsatisfiedLinkError refusal) {
                if (!String.valueOf(refusal.getMessage()).contains("in another classloader")) {
                    throw refusal;
                }
                Files.move(library, extracted);
            }
        }
        return false;
    }
}
