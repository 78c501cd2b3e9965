package dev.joclrs.internal;

import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.CL;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Watches one test for the JUnit extension and rule: kernels run in {@code strict} mode, and reports, launches on a
 * system driver and unreleased objects are collected. It sees the whole process, so audits take turns.
 */
public final class Audit {
    private static final String SAFETY = "joclrs.safety";
    private static final int LEAKS_SHOWN = 10;
    private static final ReentrantLock TURN = new ReentrantLock();
    private static volatile Audit current;

    private final Audit outer = current;
    private final String outerSafety = System.getProperty(SAFETY);
    private final Set<String> findings = new LinkedHashSet<>();
    private final Map<Long, Creation> held = new LinkedHashMap<>();
    /** Those that were launched on; the audit has a reference to each. */
    private final Set<Long> queues = new HashSet<>();

    private Audit() {
    }

    /** The same thread must call {@link #finish}. */
    public static Audit start() {
        if (!(CLPlatform.getLowLevelCLInterface() instanceof Binding)) {
            throw new IllegalStateException("stock JOCL is ahead of jocl-rs on the class path. " + Startup.EXCLUDE);
        }
        TURN.lock();
        Audit audit = new Audit();
        System.setProperty(SAFETY, "strict");
        current = audit;
        setCounting(1);
        return audit;
    }

    /** Waits for the test's kernels, and throws an {@code AssertionError} that lists what was found. */
    public void finish() {
        try {
            finishQueues();
        } finally {
            current = outer;
            setCounting(outer == null ? 0 : 1);
            if (outerSafety == null) {
                System.clearProperty(SAFETY);
            } else {
                System.setProperty(SAFETY, outerSafety);
            }
            TURN.unlock();
        }
        judge();
    }

    private void finishQueues() {
        CL cl = CLPlatform.getLowLevelCLInterface();
        List<Long> launchedOn;
        boolean mayBlock;
        synchronized (this) {
            launchedOn = new ArrayList<>(queues);
            // A command may wait for a leaked user event for ever, and the leak fails the test anyway.
            mayBlock = held.values().stream().anyMatch(creation -> creation.kind == CL.CL_INVALID_EVENT);
        }
        for (long queue : launchedOn) {
            try {
                if (!mayBlock) {
                    cl.clFinish(queue);
                }
            } catch (CLException ignored) {
                // Its report has come through reported().
            }
            cl.clReleaseCommandQueue(queue);
        }
    }

    private synchronized void judge() {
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

    static void launched(ProgramCalls cl, long queue, long kernel) {
        Audit audit = current;
        if (audit == null) {
            return;
        }
        synchronized (audit) {
            if (isBuiltin(queue) == 0) {
                audit.findings.add(Programs.kernelName(cl, kernel) + " ran unchecked on a system driver;"
                        + " run the tests with -Djoclrs.platforms=builtin");
            } else if (audit.queues.add(queue)) {
                cl.clRetainCommandQueue(queue);
            }
        }
    }

    static void reported(String report) {
        Audit audit = current;
        if (audit != null) {
            synchronized (audit) {
                audit.findings.add(report);
            }
        }
    }

    /** A kind of object is named by the error that a bad handle of it gives. */
    static void counted(long handle, int kind, int change, boolean created) {
        Audit audit = current;
        if (audit == null) {
            return;
        }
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

    private static native long isBuiltin(long queue);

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
