package dev.joclrs.junit;

import dev.joclrs.internal.Audit;
import dev.joclrs.internal.GpuHint;
import java.util.Optional;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/**
 * Runs each JUnit 5 test's kernels in {@code strict} mode. The test fails if a kernel is reported or ran on a system
 * driver, or if an OpenCL object that it made is not released by the end of its {@code @AfterEach} methods.
 * When the test times out, its kernels are stopped. {@link JoclChecks} and the settings choose other checks.
 */
public final class JoclExtension
        implements ExecutionCondition, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        String reason = Audit.reasonToSkip();
        return reason == null ? ConditionEvaluationResult.enabled("jocl-rs skips nothing")
                : ConditionEvaluationResult.disabled(reason);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        store(context).put(Audit.class, Audits.start(chosenChecks(context).orElse(null)));
    }

    /** Those of the test, or else of the nearest class around it that has any. */
    private static Optional<JoclChecks> chosenChecks(ExtensionContext context) {
        Optional<JoclChecks> own = context.getElement()
                .flatMap(element -> AnnotationSupport.findAnnotation(element, JoclChecks.class));
        return own.isPresent() ? own : context.getParent().flatMap(JoclExtension::chosenChecks);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Audit audit = store(context).remove(Audit.class, Audit.class);
        if (audit != null) {
            audit.finish(context.getExecutionException().orElse(null), timeoutMillis(context));
        }
        explainSkip(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        explainSkip(context);
    }

    private static void explainSkip(ExtensionContext context) {
        context.getExecutionException().filter(TestAbortedException.class::isInstance).ifPresent(GpuHint::afterSkip);
    }

    /** The timeout of the test, or else of the nearest class around it that has one, or else 0. */
    private static long timeoutMillis(ExtensionContext context) {
        Optional<Timeout> declared;
        try {
            declared = AnnotationSupport.findAnnotation(context.getElement(), Timeout.class);
        } catch (NoClassDefFoundError beforeJunit55) {
            return 0;
        }
        if (declared.isPresent()) {
            return declared.get().unit().toMillis(declared.get().value());
        }
        return context.getParent().map(JoclExtension::timeoutMillis).orElse(0L);
    }

    private ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(this));
    }
}
