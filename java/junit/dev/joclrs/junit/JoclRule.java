package dev.joclrs.junit;

import dev.joclrs.internal.Audit;
import dev.joclrs.internal.GpuHint;
import java.util.ArrayList;
import java.util.List;
import org.junit.Assume;
import org.junit.AssumptionViolatedException;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.Description;
import org.junit.runners.model.MultipleFailureException;
import org.junit.runners.model.Statement;

/**
 * Runs each JUnit 4 test's kernels in {@code strict} mode. The test fails if a kernel is reported or ran on a system
 * driver, or if an OpenCL object that it made is not released by the end of its {@code @After} methods.
 * When the test times out, its kernels are stopped. {@link JoclChecks} and the settings choose other checks.
 */
public final class JoclRule implements TestRule {
    @Override
    public Statement apply(Statement test, Description description) {
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                String reasonToSkip = Audit.reasonToSkip();
                Assume.assumeTrue(reasonToSkip, reasonToSkip == null);
                List<Throwable> failures = new ArrayList<>();
                Audit audit = Audits.start(chosenChecks(description));
                try {
                    test.evaluate();
                } catch (AssumptionViolatedException skip) {
                    GpuHint.afterSkip(skip);
                    failures.add(skip);
                } catch (Throwable failure) {
                    failures.add(failure);
                }
                try {
                    Test declared = description.getAnnotation(Test.class);
                    audit.finish(failures.isEmpty() ? null : failures.get(0),
                            declared == null ? 0 : declared.timeout());
                } catch (AssertionError finding) {
                    failures.add(finding);
                }
                MultipleFailureException.assertEmpty(failures);
            }
        };
    }

    private static JoclChecks chosenChecks(Description test) {
        JoclChecks own = test.getAnnotation(JoclChecks.class);
        return own != null || test.getTestClass() == null ? own : test.getTestClass().getAnnotation(JoclChecks.class);
    }
}
