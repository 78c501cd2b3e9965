package dev.joclrs.internal;

import com.jogamp.common.jvm.JNILibLoaderBase;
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
    /** Where the natives jar has the library: from 2.4, in 2.3, and before. */
    private static final String[] LIBRARIES = {"natives/linux-amd64/libgluegen_rt.so",
        "natives/linux-amd64/libgluegen-rt.so", "libgluegen-rt.so"};
    private static final String USE_TEMP_JAR_CACHE = "jogamp.gluegen.UseTempJarCache";
    private static final String NATIVES_JAR = "natives-linux-amd64";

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
            throw new IOException("GlueGen did not start. It needs org.jogamp.gluegen:gluegen-rt with its "
                    + NATIVES_JAR + " jar: " + cause, cause);
        }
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
        URL library = findLibrary();
        if (library != null) {
            String name = library.getPath().replaceAll(".*/lib|\\.so$", "");
            if (!JNILibLoaderBase.isLoaded(name)) {
                NativeLibrary.loadForeign(library);
                JNILibLoaderBase.addLoaded(name);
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
     * GlueGen 2.1 looks for its natives only in a jar beside its own, and so misses them in Gradle's cache and in a
     * fat jar. This hands it a jar of just that library; it would unpack all that a fat jar has.
     */
    private static void offerNatives() throws IOException, ReflectiveOperationException {
        Method addNativeLibs;
        try {
            addNativeLibs = TempJarCache.class.getMethod("addNativeLibs", Class.class, URI.class, String.class);
        } catch (NoSuchMethodException laterRelease) {
            return;
        }
        URL library = findLibrary();
        if (library == null || !TempJarCache.initSingleton() || TempJarCache.findLibrary("gluegen-rt") != null) {
            return;
        }
        File jar = File.createTempFile("natives", ".jar", TempJarCache.getTempFileCache().getTempDir());
        try (InputStream in = library.openStream();
                JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar.toPath()))) {
            out.putNextEntry(new JarEntry(new File(library.getPath()).getName()));
            NativeLibrary.copy(in, out);
        }
        addNativeLibs.invoke(null, GlueGen.class, URI.create("jar:" + jar.toURI() + "!/"), null);
    }

    /** Up to 2.2 all platforms' natives have the same path, so ours is told by its jar unless it is alone. */
    private static URL findLibrary() throws IOException {
        URL first = null;
        for (String path : LIBRARIES) {
            for (URL url : Collections.list(Platform.class.getClassLoader().getResources(path))) {
                if (url.toString().contains(NATIVES_JAR)) {
                    return url;
                }
                first = first == null ? url : first;
            }
        }
        return first;
    }
}
