package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.opencl.CLPlatform;
import dev.joclrs.internal.CommandLine;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library's way out of the jar. It is the same in every release. */
class LoaderTest {
    private static final String LOADED = "[jocl-rs] default jocl-rs";

    @TempDir
    Path root;

    private static void assertLoads(ChildJvm jvm) {
        ChildJvm.assertContains(jvm.run(0, ChildJvm.ListPlatforms.class), LOADED);
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.collect(Collectors.toList());
        }
    }

    @Test
    void eightJvmsShareOneCopyWhichIsReusedAndRepaired() throws IOException {
        Path cache = root.resolve("a cache");
        Supplier<ChildJvm> jvm = () -> new ChildJvm().property("joclrs.cache_dir", cache);
        Threads.run(8, index -> assertLoads(jvm.get()));
        List<Path> copies = list(cache.resolve("lib"));
        assertEquals(1, copies.size(), copies.toString());
        Path copy = copies.get(0);
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(copy.getParent())));

        FileTime written = Files.getLastModifiedTime(copy);
        assertLoads(jvm.get());
        assertEquals(written, Files.getLastModifiedTime(copy));

        long size = Files.size(copy);
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw")) {
            file.setLength(size / 2);
        }
        assertLoads(jvm.get());
        assertEquals(size, Files.size(copy));
    }

    @Test
    void theDefaultCacheMayHaveNonAsciiLettersInItsPath() throws IOException, InterruptedException {
        // The shell spells the name, so that the test works in any locale.
        String script = "mkdir \"$0/$(printf 'h\\303\\251 \\346\\274\\242')\" && ln -s \"$0\"/h* \"$0/link\"";
        assertEquals(0, new ProcessBuilder("sh", "-c", script, root.toString()).start().waitFor());
        assertLoads(new ChildJvm().property("joclrs.cache_dir", null).variable("LC_ALL", "C.UTF-8")
                .variable("XDG_CACHE_HOME", root.resolve("link")));
        assertEquals(1, list(root.resolve("link/jocl-rs/lib")).size());
        assertEquals(0, new ProcessBuilder("sh", "-c", "rm -r \"$0\"/*", root.toString()).start().waitFor());
    }

    @Test
    void withNoPlaceForACacheAPrivateCopyServes() throws IOException {
        Path file = Files.createFile(root.resolve("not a folder"));
        Path temporary = Files.createDirectory(root.resolve("tmp"));
        assertLoads(new ChildJvm().property("joclrs.cache_dir", null).property("java.io.tmpdir", temporary)
                .variable("XDG_CACHE_HOME", "").variable("HOME", file).variable("TMPDIR", file));
        assertTrue(list(temporary).stream().noneMatch(path -> path.getFileName().toString().startsWith("jocl-rs")));
    }

    /** Gives what the command {@code info} prints. */
    private static String info(ChildJvm jvm) {
        return jvm.property("joclrs.cache_dir", null).variable("XDG_CACHE_HOME", "").run(0, CommandLine.class, "info");
    }

    private Path temporaryCache() throws IOException {
        return root.resolve("jocl-rs-" + Files.getAttribute(root, "unix:uid"));
    }

    @Test
    void withAnUnusableHomeTheLoaderAndTheRuntimeShareATemporaryCache() throws IOException {
        String output = info(new ChildJvm().variable("HOME", "/dev/null").variable("TMPDIR", root));
        ChildJvm.assertContains(output, temporaryCache().toString());
        assertEquals(1, list(temporaryCache().resolve("lib")).size());
    }

    @Test
    void withoutTheVariableTheHomeIsTheAccounts() throws IOException {
        Path home = Paths.get(System.getProperty("user.home"));
        String output = info(new ChildJvm().variable("HOME", "").variable("TMPDIR", root).property("user.home", root));
        Path expected = Files.isWritable(home) ? home.resolve(".cache/jocl-rs") : temporaryCache();
        ChildJvm.assertContains(output, expected.toString());
        assertEquals(1, list(root.resolve(".cache/jocl-rs/lib")).size());
    }

    @Test
    void aTemporaryCacheThatOthersCouldReplaceIsNotUsed() throws IOException {
        ChildJvm jvm = new ChildJvm().variable("HOME", "/dev/null").variable("TMPDIR", root);
        Path elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Files.createSymbolicLink(temporaryCache(), elsewhere);
        info(jvm);
        assertEquals(Collections.emptyList(), list(elsewhere));

        Files.delete(temporaryCache());
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        info(jvm);
        assertEquals(Collections.emptyList(), list(temporaryCache()));
    }

    @Test
    void aCacheThatOthersCanWriteIsNotUsed() throws IOException {
        Path shared = Files.createDirectory(root.resolve("lib"));
        Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertLoads(new ChildJvm().property("joclrs.cache_dir", root));
        assertEquals(Collections.emptyList(), list(shared));
    }

    @Test
    void aFailureListsEachAttempt() throws IOException {
        Path library = root.resolve("classes/" + ChildJvm.LIBRARY + 1);
        Files.createDirectories(library.getParent());
        Files.write(library, new byte[100]);
        List<String> classPath = ChildJvm.classPath();
        classPath.add(0, root.resolve("classes").toString());
        String output = new ChildJvm().classPath(classPath).property("joclrs.cache_dir", root.resolve("cache"))
                .property("java.io.tmpdir", root).run(1, ChildJvm.ListPlatforms.class);
        ChildJvm.assertContains(output, "the cache in " + root.resolve("cache"), "a private copy in " + root + ":",
                "does not match its checksum");
    }

    @Test
    void anUnsupportedPlatformIsNamed() {
        ChildJvm.assertContains(new ChildJvm().property("os.arch", "i386").run(1, ChildJvm.ListPlatforms.class),
                "no library for Linux on i386");
    }

    @Test
    void aMistypedSettingListsTheValidOnes() {
        ChildJvm.assertContains(new ChildJvm().property("joclrs.platforms", "bultin")
                .run(1, ChildJvm.ListPlatforms.class),
                "CLException", "all, builtin, system");
    }

    @Test
    void stockJoclOnTheClassPathIsPointedOut() {
        String warning = "Exclude org.jogamp.jocl:jocl";
        assertFalse(new ChildJvm().run(0, ChildJvm.ListPlatforms.class).contains(warning));
        List<String> classPath = ChildJvm.classPath();
        classPath.add(System.getProperty("stockJar"));
        ChildJvm.assertContains(new ChildJvm().classPath(classPath).run(0, ChildJvm.ListPlatforms.class), LOADED,
                warning, new File(System.getProperty("stockJar")).getName());
    }

    @Test
    void aSecondClassLoaderGetsItsOwnRuntime() throws IOException, ReflectiveOperationException {
        long first = CLPlatform.getDefault().ID;
        List<URL> urls = new ArrayList<>();
        for (String entry : ChildJvm.classPath()) {
            urls.add(new File(entry).toURI().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), null)) {
            Class<?> platform = loader.loadClass(CLPlatform.class.getName());
            Object second = platform.getMethod("getDefault").invoke(null);
            assertEquals("jocl-rs", platform.getMethod("getName").invoke(second));
            assertNotEquals(first, platform.getField("ID").get(second));
        }
    }
}
