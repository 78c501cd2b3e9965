package dev.joclrs.internal;

import com.jogamp.opencl.CLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The queues that a test has launched on, whose kernels must not outlast it.
 *
 * <p>Each of JUnit's timeouts interrupts the test's thread, which a thread in an OpenCL call doesn't notice. So a
 * watcher stops the kernels once a thread of the test stays interrupted. JUnit may leave that thread running beside
 * later tests: it is then <em>abandoned</em>.
 */
final class AuditedQueues {
    private static final long WATCH_MILLIS = 100;
    /** A stopped kernel ends at once, unless it is being compiled or waits for a user event. */
    private static final long STOPPING_MILLIS = 1000;
    private static final Set<Thread> GIVEN_UP =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** There is a reference to each. */
    private final Set<Long> queues = new HashSet<>();
    private final Set<Thread> threads = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean stopped;
    private boolean released;

    AuditedQueues() {
        threads.add(Thread.currentThread());
        GIVEN_UP.remove(Thread.currentThread());
    }

    /** JUnit and thread pools clear the interrupt of a thread that they use again. */
    static boolean isAbandoned(Thread thread) {
        return thread.isInterrupted() && GIVEN_UP.contains(thread);
    }

    /** Counts the calling thread among the test's. */
    synchronized void noteThread() {
        threads.add(Thread.currentThread());
    }

    /** For a test that has failed: one that timed out during a build has its launches still to come. */
    synchronized void giveUpOnOtherThreads() {
        threads.stream().filter(thread -> thread != Thread.currentThread()).forEach(GIVEN_UP::add);
    }

    synchronized void launchedOn(long queue) {
        noteThread();
        if (!released && queues.add(queue)) {
            Plain.CL.clRetainCommandQueue(queue);
            if (queues.size() == 1) {
                Thread watcher = new Thread(this::watch, "jocl-rs-audit");
                watcher.setDaemon(true);
                watcher.start();
            }
        }
    }

    synchronized boolean wereStopped() {
        return stopped;
    }

    /** Waits for the kernels, and stops those that are left after the limit. */
    void finish(long limitMillis) {
        if (!becomeIdle(limitMillis)) {
            stop();
            becomeIdle(STOPPING_MILLIS);
        }
    }

    /** Takes each idle queue's report, so that it reaches this test and no later one. */
    synchronized void release() {
        for (long queue : queues) {
            try {
                if (Audit.unfinishedCommands(queue) == 0) {
                    Plain.CL.clFinish(queue);
                }
            } catch (CLException ignored) {
                // Its report has come through Audit.reported().
            }
            Plain.CL.clReleaseCommandQueue(queue);
        }
        queues.clear();
        released = true;
        notifyAll();
    }

    private boolean becomeIdle(long limitMillis) {
        long start = System.nanoTime();
        while (!areIdle()) {
            if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) >= limitMillis) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return true;
    }

    private synchronized boolean areIdle() {
        return queues.stream().allMatch(queue -> Audit.unfinishedCommands(queue) == 0);
    }

    private synchronized void stop() {
        if (!areIdle()) {
            stopped = true;
            GIVEN_UP.addAll(interruptedThreads());
            queues.forEach(Audit::cancelKernels);
        }
    }

    private Set<Thread> interruptedThreads() {
        Set<Thread> interrupted = new HashSet<>(threads);
        interrupted.removeIf(thread -> !thread.isInterrupted() || !thread.isAlive());
        return interrupted;
    }

    private synchronized void watch() {
        Set<Thread> before = Collections.emptySet();
        while (!released) {
            Set<Thread> now = interruptedThreads();
            if (!Collections.disjoint(before, now)) {
                stop();
            }
            before = now;
            try {
                wait(WATCH_MILLIS);
            } catch (InterruptedException ignored) {
                // This thread may share a group with the test's, and still has its work to do.
            }
        }
    }
}
