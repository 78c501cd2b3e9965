package dev.joclrs.internal;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.CRC32;

/**
 * The library as the jar holds it: in numbered parts, since inflating it is most of a first start, and each part can
 * have a core of its own. An index has the library's SHA-256, its length and CRC, and the length of a part.
 */
final class PackedLibrary {
    static final String NAME = "libjocl_rs.so";
    private static final int CHUNK = 1 << 16;

    final String sha256;
    private final String resource;
    private final long length;
    private final long crc;
    private final long partLength;

    private PackedLibrary(String architecture) throws IOException {
        resource = "dev/joclrs/native/linux-" + architecture + "/" + NAME;
        try (BufferedReader index = new BufferedReader(new InputStreamReader(open("index"), StandardCharsets.UTF_8))) {
            sha256 = index.readLine();
            length = Long.parseLong(index.readLine());
            crc = Long.parseLong(index.readLine());
            partLength = Long.parseLong(index.readLine());
        }
    }

    static PackedLibrary forThisSystem() throws IOException {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        if (!"Linux".equals(system) || !Arrays.asList("x86_64", "aarch64").contains(architecture)) {
            throw new IOException("there is no library for " + system + " on " + System.getProperty("os.arch")
                    + ", only for Linux on x86-64 and 64-bit Arm");
        }
        return new PackedLibrary(architecture);
    }

    void extract(Path file) throws IOException {
        // Not the common pool, whose threads may all be waiting for this library.
        ExecutorService threads = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            List<CompletableFuture<?>> parts = new ArrayList<>();
            for (int part = 0; part * partLength < length; part++) {
                int number = part;
                parts.add(CompletableFuture.runAsync(() -> extractPart(number, file), threads));
            }
            CompletableFuture.allOf(parts.toArray(new CompletableFuture<?>[0])).join();
        } catch (CompletionException e) {
            throw new IOException(e.getCause().getMessage(), e.getCause());
        } finally {
            threads.shutdown();
        }
        if (!isIntact(file)) {
            throw new IOException("the copy of " + resource + " does not match its checksum");
        }
    }

    private void extractPart(int number, Path file) {
        try (InputStream in = open(Integer.toString(number));
                RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(number * partLength);
            byte[] chunk = new byte[CHUNK];
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                out.write(chunk, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compares the CRC, which takes a fraction of the time of SHA-256. */
    boolean isIntact(Path file) throws IOException {
        CRC32 found = new CRC32();
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] chunk = new byte[CHUNK];
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                found.update(chunk, 0, count);
            }
        }
        return found.getValue() == crc && Files.size(file) == length;
    }

    /** The library may be in a jar of its own, and so outside this class's module. */
    private InputStream open(String suffix) throws IOException {
        String name = resource + "." + suffix;
        InputStream in = PackedLibrary.class.getClassLoader().getResourceAsStream(name);
        if (in == null) {
            throw new IOException(name + " is not on the class path; the jars must be built for this architecture"
                    + " (-Parch=all), and a repackaged jar must keep it");
        }
        return in;
    }
}
