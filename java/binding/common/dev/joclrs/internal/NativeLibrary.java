package dev.joclrs.internal;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * Extracts the library from the jar and loads it.
 *
 * <p>The cached copy is named by its hash, lies in a folder that only its owner can write, appears by an atomic
 * rename, and is checked before each use. Where that fails, or another class loader has that copy, a private copy is
 * loaded and deleted at once.
 */
final class NativeLibrary {
    private static final int CHUNK = 1 << 16;
    private static final int COPIES_KEPT = 4;
    private static final long MILLIS_IN_USE = TimeUnit.MINUTES.toMillis(10);

    private final String name;
    /** One of these two is null. Another project's library is never cached. */
    private final PackedLibrary own;
    private final URL foreign;
    private final List<String> attempts = new ArrayList<>();

    private NativeLibrary(String name, PackedLibrary own, URL foreign) {
        this.name = name;
        this.own = own;
        this.foreign = foreign;
    }

    /** The exception lists each attempt and why it failed. */
    static void load() throws IOException {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!"Linux".equals(system) || !Arrays.asList("amd64", "x86_64").contains(architecture)) {
            throw new IOException("there is no library for " + system + " on " + architecture
                    + "; jocl-rs runs on Linux x86-64");
        }
        new NativeLibrary(PackedLibrary.NAME, new PackedLibrary(), null).tryEachFolder();
    }

    /** Loads a private copy of another project's library, from the same folders as ours. */
    static void loadForeign(URL library) throws IOException {
        new NativeLibrary(new File(library.getPath()).getName(), null, library).tryEachFolder();
    }

    private void tryEachFolder() throws IOException {
        String cache = CacheFolder.find();
        if (cache != null && (own != null && attempt(cache, true) || attempt(cache, false))) {
            return;
        }
        String[] folders = {System.getProperty("java.io.tmpdir"), System.getenv("XDG_RUNTIME_DIR"), "/var/tmp"};
        for (String folder : folders) {
            if (folder != null && attempt(folder, false)) {
                return;
            }
        }
        throw new IOException(name + " could not be loaded. It needs glibc 2.34 or later, and a folder that"
                + " allows writing and execution, which -Djoclrs.cache_dir can name. Tried:\n  "
                + String.join("\n  ", attempts));
    }

    private boolean attempt(String folder, boolean cached) {
        try {
            if (cached) {
                loadCachedCopy(Paths.get(folder, "lib").toAbsolutePath());
            } else {
                loadPrivateCopy(Paths.get(folder).toAbsolutePath());
            }
            return true;
        } catch (IOException | RuntimeException | UnsatisfiedLinkError cause) {
            attempts.add((cached ? "the cache in " : "a private copy in ") + folder + ": " + cause);
            return false;
        }
    }

    private void loadCachedCopy(Path folder) throws IOException {
        CacheFolder.makeOwn(folder);
        Path library = folder.resolve("libjocl_rs-" + own.sha256 + ".so");
        if (!Files.isRegularFile(library) || !own.isIntact(library)) {
            Path part = Files.createTempFile(folder, "libjocl_rs-", ".part");
            try {
                own.extract(part);
                Files.move(part, library, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(part);
            }
            prune(folder.toFile());
        }
        System.load(library.toString());
    }

    private void loadPrivateCopy(Path parent) throws IOException {
        Path folder = Files.createTempDirectory(parent, "jocl-rs-");
        Path library = folder.resolve(name);
        try {
            extract(library);
            System.load(library.toString());
        } finally {
            // Not Files.delete: a failure here must not undo a load that worked.
            library.toFile().delete();
            folder.toFile().delete();
        }
    }

    private void extract(Path file) throws IOException {
        if (own != null) {
            own.extract(file);
            return;
        }
        try (InputStream in = foreign.openStream()) {
            Files.copy(in, file);
        }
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

    static void copy(InputStream in, OutputStream out) throws IOException {
        byte[] chunk = new byte[CHUNK];
        for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
            out.write(chunk, 0, length);
        }
    }
}
