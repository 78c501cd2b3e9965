package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.Buffers;
import com.jogamp.opencl.CLBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLProgram;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The 64-bit {@code atom_min}, with several Java threads launching on two queues at once. */
class AtomMinTest extends OnDevice {
    private static final int THREADS = 4;
    private static final int ITEMS = 1 << 14;
    private static final String PRAGMA = "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n";
    private static final String GLOBAL = "kernel void k(global T *word, global T *keys) {"
            + " size_t i = get_global_id(0); keys[i] = atom_min((volatile global T *) word, keys[i]); }";
    private static final String LOCAL = "kernel void k(global T *word, global T *keys) {"
            + " volatile local T least; size_t i = get_global_id(0);"
            + " if (get_local_id(0) == 0) least = keys[i];"
            + " barrier(CLK_LOCAL_MEM_FENCE); atom_min(&least, keys[i]); barrier(CLK_LOCAL_MEM_FENCE);"
            + " if (get_local_id(0) == 0) atom_min(word, least); }";

    /** Runs the kernel over all keys, and gives the word's last value. The keys receive what the kernel left. */
    private long contend(String source, String type, long start, long[] keys) {
        CLProgram program = context.createProgram(PRAGMA + source).build("-DT=" + type);
        CLBuffer<LongBuffer> word = context.createLongBuffer(1);
        word.getBuffer().put(0, start);
        CLBuffer<LongBuffer> slots = context.createBuffer(Buffers.newDirectLongBuffer(keys));
        queue.putWriteBuffer(word, true).putWriteBuffer(slots, true);
        CLKernel kernel = program.createCLKernel("k").putArgs(word, slots);
        CLCommandQueue[] queues = {queue, device.createCommandQueue()};
        Threads.run(THREADS, thread -> ok(cl.clEnqueueNDRangeKernel(queues[thread % 2].ID, kernel.ID, 1,
                pointers((long) thread * ITEMS), pointers(ITEMS), pointers(64), 0, null, null)));
        queues[1].finish();
        queue.putReadBuffer(word, true).putReadBuffer(slots, true);
        slots.getBuffer().get(keys);
        return word.getBuffer().get(0);
    }

    private static Comparator<Long> order(String type) {
        return type.equals("ulong") ? Long::compareUnsigned : Long::compare;
    }

    @ParameterizedTest
    @ValueSource(strings = {"long", "ulong"})
    void findsTheExtremesInGlobalAndLocalMemory(String type) {
        for (String source : Arrays.asList(GLOBAL, LOCAL)) {
            long[] keys = new Random(1).longs(THREADS * ITEMS).toArray();
            System.arraycopy(new long[] {Long.MAX_VALUE, -1, Long.MIN_VALUE, 0}, 0, keys, ITEMS + 70, 4);
            assertEquals(type.equals("ulong") ? 0 : Long.MIN_VALUE, contend(source, type, Long.MAX_VALUE, keys));
        }
    }

    /** The updates must form one chain from the first value to the last, and every other call must see a link. */
    @ParameterizedTest
    @ValueSource(strings = {"long", "ulong"})
    void theReturnedValuesFitASerialOrder(String type) {
        long start = type.equals("ulong") ? -1 : Long.MAX_VALUE;
        // Each thread's keys fall through the whole range, so that updates go on to the end.
        long[] keys = LongStream.range(0, THREADS * ITEMS)
                .map(i -> start - 1 - (i % ITEMS * THREADS + i / ITEMS << 48)).toArray();
        long[] returned = keys.clone();
        long last = contend(GLOBAL, type, start, returned);

        Map<Long, Long> updates = new HashMap<>();
        for (int i = 0; i < keys.length; i++) {
            if (order(type).compare(keys[i], returned[i]) < 0) {
                assertNull(updates.put(returned[i], keys[i]), "two updates replaced the same value");
            }
        }
        Set<Long> chain = new HashSet<>();
        for (Long value = start; value != null; value = updates.get(value)) {
            chain.add(value);
        }
        assertEquals(updates.size() + 1, chain.size());
        assertEquals(Collections.min(chain, order(type)), last);
        assertEquals(LongStream.of(keys).boxed().min(order(type)).get(), last);
        assertTrue(LongStream.of(returned).allMatch(chain::contains));
    }

    /** An update replaces both halves, so the increments of the low half that it wiped out are in what it returns. */
    @Test
    void isAtomicAgainst32BitAtomicsOnTheSameWord() {
        String source = "kernel void k(global T *word, global T *keys) {"
                + " size_t i = get_global_id(0); atomic_inc((volatile global uint *) word);"
                + " T old = atom_min(word, keys[i]); keys[i] = keys[i] < old ? (uint) old : 0; }";
        long[] keys = LongStream.range(0, THREADS * ITEMS).map(i -> ~(i % ITEMS * THREADS + i / ITEMS) << 32).toArray();
        long last = contend(source, "ulong", -1L << 32, keys);
        assertEquals(THREADS * ITEMS, LongStream.of(keys).sum() + (int) last);
    }
}
