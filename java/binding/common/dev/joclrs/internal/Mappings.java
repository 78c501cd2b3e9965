package dev.joclrs.internal;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.llb.CL;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes the {@code ByteBuffer} of a map or an SVM allocation, and keeps the built-in driver's memory under it until the
 * buffer and all views of it have been collected.
 */
final class Mappings {
    private static final int ADDRESS = 0;
    private static final int LENGTH = 1;
    private static final int PIN = 2;
    private static final int PINNED_BYTES = 3;
    private static final long ORPHANED_BYTES_PER_COLLECTION = 256 << 20;
    private static final long PINNED_BYTES_PER_COUNT = 64 << 20;

    private static final Set<Pin> PINS = ConcurrentHashMap.newKeySet();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();
    private static Thread reaper;
    private static long pinnedSinceCount;
    private static long orphanedAtLastCollection;

    private Mappings() {
    }

    /** Where a native map leaves its results. */
    static long[] newMapping() {
        return new long[PINNED_BYTES + 1];
    }

    static ByteBuffer finish(IntBuffer errorSlot, long[] mapping, int status) {
        Results.put(errorSlot, status);
        if (status != CL.CL_SUCCESS) {
            return null;
        }
        ByteBuffer mapped = view(mapping[ADDRESS], mapping[LENGTH]);
        if (mapping[PIN] != 0) {
            PINS.add(new Pin(mapped, mapping[PIN]));
            reap(mapping[PINNED_BYTES]);
        }
        return mapped;
    }

    static ByteBuffer view(long address, long length) {
        return newByteBuffer(address, length).order(ByteOrder.nativeOrder());
    }

    /**
     * A small buffer can pin gigabytes that the collector knows nothing of, so this asks for a collection as they
     * pile up, like {@code ByteBuffer.allocateDirect}.
     */
    private static synchronized void reap(long pinned) {
        if (reaper == null) {
            reaper = new Reaper();
            reaper.start();
        }
        pinnedSinceCount += pinned;
        if (pinnedSinceCount < PINNED_BYTES_PER_COUNT) {
            return;
        }
        pinnedSinceCount = 0;
        long orphaned = orphanedBytes();
        orphanedAtLastCollection = Math.min(orphanedAtLastCollection, orphaned);
        if (orphaned - orphanedAtLastCollection > ORPHANED_BYTES_PER_COLLECTION) {
            orphanedAtLastCollection = orphaned;
            System.gc();
        }
    }

    static native int mapBuffer(long[] mapping, long queue, long buffer, int blocking, long flags, long offset,
            long size, int waits, PointerBuffer waitList, PointerBuffer event);

    static native int mapImage(long[] mapping, long queue, long image, int blocking, long flags, PointerBuffer origin,
            PointerBuffer region, PointerBuffer rowPitch, PointerBuffer slicePitch, int waits, PointerBuffer waitList,
            PointerBuffer event);

    /** Lets {@code original} name the mappings of an object that uses a copy of it. */
    static native int copied(long memory, Buffer original, long extent);

    static native int unmap(long queue, long memory, Buffer mapped, long extent, int waits, PointerBuffer waitList,
            PointerBuffer event);

    private static native ByteBuffer newByteBuffer(long address, long length);

    private static native int unpin(long pin);

    private static native long orphanedBytes();

    private static final class Pin extends PhantomReference<ByteBuffer> {
        private final long key;

        Pin(ByteBuffer mapped, long key) {
            super(mapped, COLLECTED);
            this.key = key;
        }
    }

    /** A running thread would keep the class loader alive, so it ends with the last pin. */
    private static synchronized boolean needsReaper() {
        if (PINS.isEmpty()) {
            reaper = null;
        }
        return reaper != null;
    }

    private static final class Reaper extends Thread {
        Reaper() {
            super("jocl-rs mappings");
            setDaemon(true);
            setContextClassLoader(null);
        }

        @Override
        public void run() {
            while (needsReaper()) {
                try {
                    Pin pin = (Pin) COLLECTED.remove();
                    PINS.remove(pin);
                    unpin(pin.key);
                } catch (InterruptedException ignored) {
                    // Some test runners interrupt every thread, and the pins still have to be given back.
                }
            }
        }
    }
}
