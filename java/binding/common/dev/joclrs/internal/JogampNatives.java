package dev.joclrs.internal;

import com.jogamp.common.jvm.JNILibLoaderBase;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import jogamp.common.os.PlatformPropsImpl;

/**
 * JogAmp's own native libraries. Our jar has JOCL's for every system, since the application excludes JOCL's artifacts.
 * It also has GlueGen's up to 2.2, whose jars would overwrite each other's files in a fat jar.
 */
final class JogampNatives {
    private JogampNatives() {
    }

    /** As in the names of JogAmp's jars, such as {@code windows-amd64}. */
    static String system() {
        return PlatformPropsImpl.os_and_arch;
    }

    /** Null if our jar lacks the library. */
    static URL bundled(String name) {
        return JogampNatives.class.getResource("/dev/joclrs/native/jogamp/" + system() + "/" + name);
    }

    /** Loads a private copy, in {@code preferred} if it can, and tells GlueGen that it need not look for one. */
    static void load(String name, URL library, String preferred) throws IOException {
        if (JNILibLoaderBase.isLoaded(name)) {
            return;
        }
        String file = System.mapLibraryName(name);
        new LoadAttempts().loadPrivateCopy(file, preferred, parent -> {
            Path copy = Files.createTempDirectory(parent, "jocl-rs-").resolve(file);
            try (InputStream in = library.openStream()) {
                Files.copy(in, copy);
                System.load(copy.toString());
            } finally {
                // Windows refuses, which must not undo the load.
                copy.toFile().delete();
                copy.getParent().toFile().delete();
            }
        });
        JNILibLoaderBase.addLoaded(name);
    }
}
