package dev.joclrs.internal;

import com.jogamp.common.os.Platform;
import com.jogamp.common.util.IOUtil;
import com.jogamp.common.util.cache.TempJarCache;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Starts GlueGen's runtime, which {@code PointerBuffer} needs. */
final class GlueGen {
    private static final String USE_TEMP_JAR_CACHE = "jogamp.gluegen.UseTempJarCache";
    /** Its library's name up to 2.3, and later. */
    private static final String OLD_NAME = "gluegen-rt";
    private static final String NEW_NAME = "gluegen_rt";

    private GlueGen() {
    }

    static void start() throws IOException {
        try {
            if (System.getProperty(USE_TEMP_JAR_CACHE) != null || findsExecutableFolder()) {
                offerNatives();
                Platform.initSingleton();
            } else {
                startWithOurLoader();
            }
        } catch (LinkageError | ReflectiveOperationException cause) {
            throw new IOException("GlueGen did not start. It needs org.jogamp.gluegen:gluegen-rt with its natives for "
                    + System.getProperty("os.name") + " on " + System.getProperty("os.arch")
                    + ", and knows 64-bit Arm only from 2.3: " + (cause.getCause() == null ? cause : cause.getCause()),
                    cause);
        }
    }

    /** A folder that allows execution and that GlueGen cleans up, even on Windows; or else our cache, or null. */
    static String folderForLibraries() {
        return Platform.USE_TEMP_JAR_CACHE && TempJarCache.initSingleton()
                ? TempJarCache.getTempFileCache().getTempDir().getPath() : CacheFolder.find();
    }

    /** GlueGen tests a folder by running a script in it, so it finds none without /bin/sh or /bin/true. */
    private static boolean findsExecutableFolder() {
        try {
            IOUtil.getTempDir(true);
            return true;
        } catch (Exception none) {
            // An IOException from 2.3, and an unchecked one before.
            return false;
        }
    }

    private static void startWithOurLoader() throws IOException {
        for (String name : new String[] {NEW_NAME, OLD_NAME}) {
            URL library = findLibrary(name);
            if (library != null) {
                JogampNatives.load(name, library, CacheFolder.find());
                break;
            }
        }
        // Or GlueGen would search for a folder again, and print a stack trace.
        System.setProperty(USE_TEMP_JAR_CACHE, "false");
        try {
            Platform.initSingleton();
        } finally {
            System.clearProperty(USE_TEMP_JAR_CACHE);
        }
    }

    /**
     * GlueGen 2.1 looks for its natives only in a jar beside its own, and 2.2 not in ours.
     * This hands it a jar of just that library; it would unpack all that a fat jar has.
     */
    private static void offerNatives() throws IOException, ReflectiveOperationException {
        Method addNativeLibs;
        try {
            addNativeLibs = TempJarCache.class.getMethod("addNativeLibs", Class.class, URI.class, String.class);
        } catch (NoSuchMethodException laterRelease) {
            return;
        }
        URL library = findLibrary(OLD_NAME);
        if (library == null || !TempJarCache.initSingleton() || TempJarCache.findLibrary(OLD_NAME) != null) {
            return;
        }
        File jar = File.createTempFile("natives", ".jar", TempJarCache.getTempFileCache().getTempDir());
        try (InputStream in = library.openStream();
                JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar.toPath()))) {
            out.putNextEntry(new JarEntry(System.mapLibraryName(OLD_NAME)));
            out.write(IOUtil.copyStream2ByteArray(in));
        }
        addNativeLibs.invoke(null, GlueGen.class, URI.create("jar:" + jar.toURI() + "!/"), null);
    }

    /** Up to 2.2 all systems' natives have the same path, so the right one is told by the name of its jar. */
    private static URL findLibrary(String name) throws IOException {
        ClassLoader loader = Platform.class.getClassLoader();
        String file = System.mapLibraryName(name);
        for (URL url : Collections.list(loader.getResources(file))) {
            if (url.toString().contains("natives-" + JogampNatives.system() + ".")) {
                return url;
            }
        }
        URL inFolder = loader.getResource("natives/" + JogampNatives.system() + "/" + file);
        return inFolder != null ? inFolder : JogampNatives.bundled(name);
    }
}
