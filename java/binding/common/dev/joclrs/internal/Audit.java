package dev.joclrs.internal;

import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Watches one test for the JUnit extension and rule: kernels run in the mode that its checks need, and reports,
 * launches on a system driver and unreleased objects are collected. It sees the whole process, so audits take turns.
 */
public final class Audit {
    private static final int LEAKS_SHOWN = 10;
    /** How long a test's kernels may run after it, if it has failed, and if it has passed and declares no timeout. */
    private static final long GRACE_MILLIS = 1000;
    private static final long PATIENCE_MILLIS = 60_000;
    private static final long TURN_POLL_MILLIS = 50;
    /** Guards changes of {@link #current}. */
    private static final Object TURN = new Object();
    private static volatile Audit current;

    private final Thread owner = Thread.currentThread();
    private final Audit outer = current;
    private final AuditedChecks checks;
    private final Set<String> findings = new LinkedHashSet<>();
    private final Map<Long, Creation> held = new LinkedHashMap<>();
    private final AuditedQueues queues = new AuditedQueues();
    private boolean hasLeft;

    private Audit(Collection<String> chosenChecks) {
        checks = new AuditedChecks(chosenChecks);
    }

    /** Why no audit can start, if the setting {@code without_device} wants the test skipped for that; else null. */
    public static String reasonToSkip() {
        return "skip".equals(Settings.early("without_device")) ? Startup.whyNoDevice() : null;
    }

    /** As {@link #start(Collection)}, with the checks that the settings ask for. */
    public static Audit start() {
        return start(null);
    }

    /**
     * The same thread must call {@link #finish}.
     *
     * @param chosenChecks words of the setting {@code checks}, or null to leave the choice to the settings
     */
    public static Audit start(Collection<String> chosenChecks) {
        if (!Startup.isAvailable()) {
            throw new IllegalStateException(Startup.whyNoDevice()
                    + ". To skip the tests that need it, run with -Djoclrs.without_device=skip");
        }
        if (!(CLPlatform.getLowLevelCLInterface() instanceof Binding)) {
            throw new IllegalStateException("stock JOCL is ahead of jocl-rs on the class path. " + Startup.EXCLUDE);
        }
        synchronized (TURN) {
            awaitTurn();
            Audit audit = new Audit(chosenChecks);
            current = audit;
            setCounting(1);
            return audit;
        }
    }

    /** An abandoned thread may never finish its audit, so that one is ended for it. */
    private static void awaitTurn() {
        boolean interrupted = false;
        while (current != null && current.owner != Thread.currentThread()) {
            try {
                if (AuditedQueues.isAbandoned(current.owner)) {
                    current.leave();
                } else {
                    TURN.wait(TURN_POLL_MILLIS);
                }
            } catch (InterruptedException timeout) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** As {@link #finish(Throwable, long)}, for a test that has passed and declares no timeout. */
    public void finish() {
        finish(null, 0);
    }

    /**
     * Waits for the test's kernels or stops them, and throws an {@code AssertionError} that lists what was found.
     *
     * @param failure what the test threw, or null
     * @param timeoutMillis the timeout that the test declares, or 0
     */
    public void finish(Throwable failure, long timeoutMillis) {
        try {
            if (failure != null) {
                queues.giveUpOnOtherThreads();
            }
            long patience = timeoutMillis > 0 ? Math.max(timeoutMillis, GRACE_MILLIS) : PATIENCE_MILLIS;
            // A command may wait for a leaked user event for ever, and the leak fails the test anyway.
            long limit = failure != null || hasLeakedEvent() ? GRACE_MILLIS : patience;
            // That is how a timeout ends a sleep, and the next test may be waiting for its turn already.
            queues.finish(failure instanceof InterruptedException ? 0 : limit);
        } finally {
            leave();
        }
        judge(failure, queues.wereStopped());
    }

    private synchronized boolean hasLeakedEvent() {
        return checks.coversLeaks() && held.values().stream().anyMatch(made -> made.kind == CL.CL_INVALID_EVENT);
    }

    private void leave() {
        queues.release();
        synchronized (TURN) {
            if (hasLeft) {
                return;
            }
            hasLeft = true;
            current = outer;
            setCounting(outer == null ? 0 : 1);
            checks.restoreSettings();
            TURN.notifyAll();
        }
    }

    private synchronized void judge(Throwable testFailure, boolean stopped) {
        String stop = "the test's kernels had not ended in time, and were stopped";
        if (stopped && testFailure != null) {
            testFailure.addSuppressed(new AssertionError(stop));
            // A test that was cut short had no chance to release them.
            held.clear();
        } else if (stopped) {
            findings.add(stop);
        }
        if (!checks.coversLeaks()) {
            held.clear();
        }
        if (!held.isEmpty()) {
            findings.add(held.size() + (held.size() == 1 ? " OpenCL object was" : " OpenCL objects were")
                    + " not released");
        }
        if (!findings.isEmpty()) {
            AssertionError failure = new AssertionError(String.join("\n", findings));
            held.values().stream().limit(LEAKS_SHOWN).forEach(failure::addSuppressed);
            throw failure;
        }
    }

    /** What an abandoned thread does is no part of the test that runs now. */
    private static Audit ofThisThread() {
        Audit audit = current;
        return audit == null || AuditedQueues.isAbandoned(Thread.currentThread()) ? null : audit;
    }

    /** Keeps a test that has timed out from starting one more endless kernel. */
    static void launching() {
        if (AuditedQueues.isAbandoned(Thread.currentThread())) {
            throw new CLException("this thread's test has timed out, so it can launch no more kernels");
        }
    }

    static void launched(ProgramCalls cl, long queue, long kernel) {
        Audit audit = current;
        if (audit != null && isBuiltin(queue) == 0) {
            audit.note(Programs.kernelName(cl, kernel) + " ran unchecked on a system driver;"
                    + " run the tests with -Djoclrs.platforms=builtin");
        } else if (audit != null) {
            audit.queues.launchedOn(queue);
        }
    }

    static void reported(String report) {
        Audit audit = ofThisThread();
        if (audit != null) {
            audit.note(report);
        }
    }

    private synchronized void note(String finding) {
        if (checks.coversKernels()) {
            findings.add(finding);
        }
    }

    /** A kind of object is named by the error that a bad handle of it gives. */
    static void counted(long handle, int kind, int change, boolean created) {
        Audit audit = ofThisThread();
        if (audit == null) {
            return;
        }
        audit.queues.noteThread();
        synchronized (audit) {
            if (created) {
                audit.held.put(handle, new Creation(kind));
            }
            Creation creation = audit.held.get(handle);
            if (creation != null && creation.kind == kind) {
                creation.references += change;
                if (creation.references == 0) {
                    audit.held.remove(handle);
                }
            }
        }
    }

    private static native int setCounting(int on);

    static native long isBuiltin(long queue);

    static native long unfinishedCommands(long queue);

    static native int cancelKernels(long queue);

    /** Where an object was made. */
    private static final class Creation extends Throwable {
        private static final long serialVersionUID = 1;

        private final int kind;
        private int references;

        Creation(int kind) {
            this.kind = kind;
        }

        @Override
        public String toString() {
            String name = CLException.resolveErrorCode(kind).substring("CL_INVALID_".length());
            name = kind == CL.CL_INVALID_VALUE ? "SVM allocation" : name.toLowerCase(Locale.ROOT).replace('_', ' ');
            return name + " created here";
        }
    }
}
