package dev.joclrs.internal;

import static dev.joclrs.internal.Staging.utf8;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** Hands the {@code joclrs.*} system properties to the runtime, which reads the environment itself. */
final class Settings {
    private static final String PREFIX = "joclrs.";
    private static final Live SAFETY = new Live("safety");
    private static final Live CHECKS = new Live("checks");
    private static final Live ACCEPT = new Live("accept");
    private static final Live TIMEOUT = new Live("timeout_ms");
    private static boolean started;

    private Settings() {
    }

    /** Throws a {@code CLException} that lists the valid choices if a name or a value is mistyped. */
    static synchronized void apply() {
        if (started) {
            return;
        }
        refresh();
        for (Map.Entry<String, String> setting : fromProperties().entrySet()) {
            set(utf8(setting.getKey()), utf8(setting.getValue()));
        }
        searchIn(utf8(LibraryPath.folders()));
        start();
        started = true;
    }

    private static Map<String, String> fromProperties() {
        Map<String, String> settings = new TreeMap<>();
        for (String property : System.getProperties().stringPropertyNames()) {
            String value = System.getProperty(property, "");
            if (property.startsWith(PREFIX) && !value.isEmpty()) {
                settings.put(property.substring(PREFIX.length()), value);
            }
        }
        return settings;
    }

    /** A word that stands for all that {@link #apply} would hand over now. */
    static String digest() {
        return UUID.nameUUIDFromBytes(utf8(fromProperties() + LibraryPath.folders())).toString();
    }

    /** Follows the properties that may change between two launches. */
    static void refresh() {
        SAFETY.refresh();
        CHECKS.refresh();
        ACCEPT.refresh();
        TIMEOUT.refresh();
    }

    /** The sanitizer follows transfers too. */
    static void refreshSafety() {
        SAFETY.refresh();
    }

    /** The value that holds now, from a property, the environment or the default. */
    static String current(String name) {
        refresh();
        return new String(get(utf8(name)), StandardCharsets.UTF_8);
    }

    /** A setting that is needed before the library is loaded, or without it; null if it is not set. */
    static String early(String name) {
        String value = System.getProperty(PREFIX + name, "");
        if (value.isEmpty()) {
            value = System.getenv().getOrDefault("JOCL_RS_" + name.toUpperCase(Locale.ROOT), "");
        }
        return value.isEmpty() ? null : value;
    }

    private static native int set(byte[] name, byte[] value);

    private static native byte[] get(byte[] name);

    private static native int searchIn(byte[] folders);

    private static native int start();

    /** A property that is read at each launch. Once it is cleared, the environment's value holds again. */
    private static final class Live {
        private final String name;
        private final String property;
        private volatile String applied;
        private String fallback;

        Live(String name) {
            this.name = name;
            this.property = PREFIX.concat(name);
        }

        void refresh() {
            if (!Objects.equals(System.getProperty(property), applied)) {
                change();
            }
        }

        private synchronized void change() {
            if (fallback == null) {
                fallback = new String(get(utf8(name)), StandardCharsets.UTF_8);
            }
            String value = System.getProperty(property);
            set(utf8(name), utf8(value == null || value.isEmpty() ? fallback : value));
            applied = value;
        }
    }
}
