package dev.joclrs.junit;

import dev.joclrs.internal.Audit;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** What the extension and the rule share. */
final class Audits {
    private Audits() {
    }

    /** {@code chosen} is null if neither the test nor its class has the annotation. */
    static Audit start(JoclChecks chosen) {
        return chosen == null ? Audit.start() : Audit.start(Arrays.stream(chosen.value())
                .map(check -> check.name().toLowerCase(Locale.ROOT)).collect(Collectors.toList()));
    }
}
