package dev.joclrs.internal;

import com.jogamp.common.os.Platform;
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
    private static final String LIBRARY = "libgluegen-rt.so";
    private static final String NATIVES_JAR = "natives-linux-amd64";

    private GlueGen() {
    }

    static void start() throws IOException {
        try {
            offerNatives();
            Platform.initSingleton();
        } catch (LinkageError | ReflectiveOperationException cause) {
            throw new IOException("GlueGen did not start. It needs org.jogamp.gluegen:gluegen-rt with its "
                    + NATIVES_JAR + " jar, and a temporary folder that allows execution: " + cause, cause);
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
            out.putNextEntry(new JarEntry(LIBRARY));
            NativeLibrary.copy(in, out);
        }
        addNativeLibs.invoke(null, GlueGen.class, URI.create("jar:" + jar.toURI() + "!/"), null);
    }

    /** The natives of all platforms have the same name, so ours is told by its jar unless there is only one. */
    private static URL findLibrary() throws IOException {
        URL first = null;
        for (URL url : Collections.list(Platform.class.getClassLoader().getResources(LIBRARY))) {
            if (url.toString().contains(NATIVES_JAR)) {
                return url;
            }
            first = first == null ? url : first;
        }
        return first;
    }
}
