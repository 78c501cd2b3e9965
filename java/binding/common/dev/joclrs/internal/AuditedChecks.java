package dev.joclrs.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** What an {@link Audit} checks, and the settings that it holds for that until it is over. */
final class AuditedChecks {
    private static final String SAFETY = "joclrs.safety";
    private static final String CHECKS = "joclrs.checks";

    private final String outerSafety = System.getProperty(SAFETY);
    private final String outerChecks = System.getProperty(CHECKS);
    private final List<String> names;

    /** {@code chosen} has words of the setting {@code checks}. With null, the settings decide. */
    AuditedChecks(Collection<String> chosen) {
        names = new ArrayList<>(chosen != null ? chosen : bySettings());
        boolean sanitizes = names.contains("races") || names.contains("uninitialised");
        if (coversKernels()) {
            System.setProperty(SAFETY, sanitizes ? "sanitize" : "strict");
        }
        if (chosen != null) {
            System.setProperty(CHECKS, names.isEmpty() ? "none" : String.join(",", names));
        }
        Settings.refresh();
    }

    private static List<String> bySettings() {
        String byDefault = Settings.current("safety").equals("sanitize") ? "bounds,races,uninitialised,leaks"
                : "bounds,leaks";
        String setting = Settings.current("checks");
        return Arrays.asList((setting.equals("default") ? byDefault : setting).split(","));
    }

    boolean coversKernels() {
        return names.contains("bounds") || names.contains("races") || names.contains("uninitialised");
    }

    boolean coversLeaks() {
        return names.contains("leaks");
    }

    void restoreSettings() {
        restore(SAFETY, outerSafety);
        restore(CHECKS, outerChecks);
    }

    private static void restore(String property, String value) {
        if (value == null) {
            System.clearProperty(property);
        } else {
            System.setProperty(property, value);
        }
    }
}
