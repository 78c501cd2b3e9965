package dev.joclrs.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;

/** Where the cache is. These are the rules of the runtime's {@code sys::folders}, which is not loaded yet. */
final class CacheFolder {
    private static final int OPEN_TO_OTHERS = 0077;
    private static final int WRITABLE_BY_OTHERS = 0022;
    private static final int STICKY = 01000;

    private CacheFolder() {
    }

    /** Null for none. */
    static String find() {
        String chosen = Settings.early("cache_dir");
        if (chosen != null) {
            return "off".equals(chosen) ? null : chosen;
        }
        String home = variable("HOME").isEmpty() ? System.getProperty("user.home") : variable("HOME");
        String caches = variable("XDG_CACHE_HOME");
        try {
            for (String folder : new String[] {caches.isEmpty() ? "" : caches + "/jocl-rs", home + "/.cache/jocl-rs"}) {
                if (isUsable(folder)) {
                    return folder;
                }
            }
            String temporary = temporary().toString();
            return isUsable(temporary) ? temporary : null;
        } catch (IOException | InvalidPathException | UnsupportedOperationException unusable) {
            // A private copy of the library needs no cache.
            return null;
        }
    }

    /** Makes the folder if it is missing, and fails if another user could change what is in it. */
    static void makeOwn(Path folder) throws IOException {
        Path temporary = temporary();
        if (folder.startsWith(temporary)) {
            // In a shared folder anyone may have taken the name first, and without the sticky bit can take it later.
            makeOwn(temporary, WRITABLE_BY_OTHERS);
            int shared = (Integer) Files.getAttribute(temporary.getParent(), "unix:mode");
            if ((shared & WRITABLE_BY_OTHERS) != 0 && (shared & STICKY) == 0) {
                throw new IOException("other users can replace " + temporary);
            }
        }
        makeOwn(folder, OPEN_TO_OTHERS);
    }

    private static void makeOwn(Path folder, int forbidden) throws IOException {
        Files.createDirectories(folder,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        // A symbolic link has every permission, and so fails.
        int mode = (Integer) Files.getAttribute(folder, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & forbidden) != 0 || owner(folder, LinkOption.NOFOLLOW_LINKS) != user()) {
            throw new IOException(folder + " is not for this user only");
        }
    }

    private static Path temporary() throws IOException {
        String base = variable("TMPDIR").startsWith("/") ? variable("TMPDIR") : "/tmp";
        return Paths.get(base, "jocl-rs-" + Integer.toUnsignedString(user()));
    }

    private static boolean isUsable(String name) throws IOException {
        if (!name.startsWith("/")) {
            return false;
        }
        Path folder = Paths.get(name);
        Path nearest = folder;
        while (!Files.exists(nearest) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        return Files.isDirectory(nearest) && (nearest.equals(folder) && owner(folder) == user()
                || Files.isWritable(nearest) && Files.isExecutable(nearest));
    }

    private static int user() throws IOException {
        return owner(Paths.get("/proc/self"));
    }

    private static int owner(Path path, LinkOption... options) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid", options);
    }

    private static String variable(String name) {
        return System.getenv().getOrDefault(name, "");
    }
}
