package dev.joclrs.internal;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * Extracts our library from the jar and loads it.
 *
 * <p>The cached copy is named by its hash, lies in a folder that only its owner can write, appears by an atomic
 * rename, and is checked before each use. Where that fails, or an earlier class loader has loaded that copy, one of
 * the {@link PrivateCopies} serves.
 */
final class NativeLibrary implements LoadAttempts.Loader {
    private static final int COPIES_KEPT = 4;
    private static final long MILLIS_IN_USE = TimeUnit.MINUTES.toMillis(10);

    private final PackedLibrary packed;

    private NativeLibrary(PackedLibrary packed) {
        this.packed = packed;
    }

    /** The exception lists each attempt and why it failed. */
    static void load() throws IOException {
        PackedLibrary packed = PackedLibrary.forThisSystem();
        String cache = CacheFolder.find();
        LoadAttempts attempts = new LoadAttempts();
        if (cache == null || !attempts.attempt("the cache in", cache, new NativeLibrary(packed))) {
            attempts.loadPrivateCopy(PackedLibrary.NAME, cache, new PrivateCopies(packed));
        }
    }

    @Override
    public void loadIn(Path cache) throws IOException {
        Path folder = cache.resolve("lib");
        CacheFolder.makeOwn(folder);
        String name = "libjocl_rs-" + packed.sha256 + ".so";
        // Even if its class loader has gone, that runtime has its settings fixed.
        if (new String(Files.readAllBytes(Paths.get("/proc/self/maps")), StandardCharsets.ISO_8859_1).contains(name)) {
            throw new IOException("another class loader has loaded it");
        }
        Path library = folder.resolve(name);
        if (!Files.isRegularFile(library) || !packed.isIntact(library)) {
            Path part = Files.createTempFile(folder, "libjocl_rs-", ".part");
            try {
                packed.extract(part);
                Files.move(part, library, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(part);
            }
            prune(folder.toFile());
        }
        System.load(library.toString());
    }

    /** Deletes the oldest copies. A JVM that has one loaded does not notice. */
    private static void prune(File folder) {
        File[] files = folder.listFiles();
        if (files == null || files.length <= COPIES_KEPT) {
            return;
        }
        TreeSet<Long> times = new TreeSet<>();
        for (File file : files) {
            times.add(file.lastModified());
        }
        for (File file : files) {
            long time = file.lastModified();
            boolean old = times.tailSet(time).size() > COPIES_KEPT && time < System.currentTimeMillis() - MILLIS_IN_USE;
            if (old && file.getName().startsWith("libjocl_rs-")) {
                file.delete();
            }
        }
    }
}
