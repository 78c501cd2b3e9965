package dev.joclrs.internal;

import java.io.File;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** Where GlueGen would look for the system's OpenCL library. The command line has no GlueGen to ask. */
final class LibraryPath {
    /** Stands for the dynamic linker's own search. */
    private static final String SYSTEM = "";

    private LibraryPath() {
    }

    /** The folders in order, as one search path. */
    static String folders() {
        Set<String> folders = new LinkedHashSet<>();
        for (String folder : split("jogamp.primary.library.path")) {
            if (!folder.isEmpty()) {
                folders.add(folder);
            }
        }
        folders.add(SYSTEM);
        Collections.addAll(folders, split("sun.boot.library.path"));
        Collections.addAll(folders, split("java.library.path"));
        String current = System.getProperty("user.dir");
        String natives = "natives/linux-" + System.getProperty("os.arch");
        Collections.addAll(folders, current, new File(current, natives).getPath());
        return String.join(File.pathSeparator, folders);
    }

    private static String[] split(String property) {
        return System.getProperty(property, "").split(File.pathSeparator);
    }
}
