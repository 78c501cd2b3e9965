package dev.joclrs.junit;

import dev.joclrs.internal.Audit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs each JUnit 5 test's kernels in {@code strict} mode. The test fails if a kernel is reported or ran on a system
 * driver, or if an OpenCL object that it made is not released by the end of its {@code @AfterEach} methods.
 */
public final class JoclExtension implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        store(context).put(Audit.class, Audit.start());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Audit audit = store(context).remove(Audit.class, Audit.class);
        if (audit != null) {
            audit.finish();
        }
    }

    private ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(this));
    }
}
