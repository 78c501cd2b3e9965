package dev.joclrs.internal;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/**
 * Extracts the library from the jar and loads it.
 *
 * <p>The cached copy is named by its hash, lies in a folder that only its owner can write, appears by an atomic
 * rename, and is checked before each use. Where that fails, or another class loader has that copy, a private copy is
 * loaded and deleted at once.
 */
final class NativeLibrary {
    private static final String RESOURCE = "/dev/joclrs/native/linux-x86_64/libjocl_rs.so";
    private static final int CHUNK = 1 << 16;
    private static final int COPIES_KEPT = 4;
    private static final long MILLIS_IN_USE = TimeUnit.MINUTES.toMillis(10);

    private final URL resource;
    private final String name;
    /** Null for a library that is not ours, and so is never cached. */
    private final String sha256;
    private final List<String> attempts = new ArrayList<>();

    private NativeLibrary(URL resource, String sha256) {
        this.resource = resource;
        this.name = new File(resource.getPath()).getName();
        this.sha256 = sha256;
    }

    /** The exception lists each attempt and why it failed. */
    static void load() throws IOException {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!"Linux".equals(system) || !Arrays.asList("amd64", "x86_64").contains(architecture)) {
            throw new IOException("there is no library for " + system + " on " + architecture
                    + "; jocl-rs runs on Linux x86-64");
        }
        URL library = find(RESOURCE);
        String sha256;
        try (InputStream in = find(RESOURCE + ".sha256").openStream()) {
            sha256 = new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII)).readLine().trim();
        }
        new NativeLibrary(library, sha256).tryEachFolder();
    }

    /** Loads a private copy of another project's library, from the same folders as ours. */
    static void loadForeign(URL library) throws IOException {
        new NativeLibrary(library, null).tryEachFolder();
    }

    private void tryEachFolder() throws IOException {
        String cache = CacheFolder.find();
        if (cache != null && (sha256 != null && attempt(cache, true) || attempt(cache, false))) {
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
        Path library = folder.resolve("libjocl_rs-" + sha256 + ".so");
        if (!Files.isRegularFile(library) || !isIntact(library)) {
            Path part = Files.createTempFile(folder, "libjocl_rs-", ".part");
            try {
                extract(part);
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
        try (InputStream in = resource.openStream(); OutputStream out = Files.newOutputStream(file)) {
            copy(in, out);
        }
        if (sha256 != null && !isIntact(file)) {
            throw new IOException("the copy of " + resource + " does not match its checksum");
        }
    }

    /** Compares with the jar's own CRC where there is one, which takes a fraction of the time of SHA-256. */
    private boolean isIntact(Path file) throws IOException {
        URLConnection connection = resource.openConnection();
        long expectedCrc = connection instanceof JarURLConnection
                ? ((JarURLConnection) connection).getJarEntry().getCrc() : -1;
        MessageDigest digest = expectedCrc < 0 ? newSha256() : null;
        CRC32 crc = new CRC32();
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] chunk = new byte[CHUNK];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                if (digest == null) {
                    crc.update(chunk, 0, length);
                } else {
                    digest.update(chunk, 0, length);
                }
            }
        }
        return digest == null ? crc.getValue() == expectedCrc
                : new BigInteger(1, digest.digest()).equals(new BigInteger(sha256, 16));
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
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

    private static URL find(String name) throws IOException {
        URL url = NativeLibrary.class.getResource(name);
        if (url == null) {
            throw new IOException(name + " is not on the class path; a repackaged jar must keep it");
        }
        return url;
    }

    static void copy(InputStream in, OutputStream out) throws IOException {
        byte[] chunk = new byte[CHUNK];
        for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
            out.write(chunk, 0, length);
        }
    }
}
