package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLCommandQueue;
import com.jogamp.opencl.CLProgram;
import com.jogamp.opencl.llb.CL;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;

/** Eight threads make random calls on each other's objects, many of which are stale or of the wrong kind. */
class RandomSequenceTest extends OnDevice {
    private static final int STEPS = Integer.getInteger("jocl.steps", 4000);
    private static final long SEED = Long.getLong("jocl.seed", 1);
    private static final int SLOTS = 12;
    private static final int SIZE = 512;

    private final AtomicLongArray buffers = new AtomicLongArray(SLOTS);
    private final AtomicLongArray events = new AtomicLongArray(SLOTS);
    private final Queue<Long> created = new ConcurrentLinkedQueue<>();
    private final Queue<AtomicInteger> registrations = new ConcurrentLinkedQueue<>();
    private final long[] queues =
            {queue.ID, device.createCommandQueue().ID,
                    device.createCommandQueue(CLCommandQueue.Mode.OUT_OF_ORDER_MODE).ID};

    @Test
    void nothingCrashesAndEachDestructorCallbackRunsOnce() {
        CLProgram program = context.createProgram("kernel void k(global int *p) { p[get_global_id(0) % 16]++; }")
                .build();
        long kernel = program.createCLKernel("k").ID;
        Threads.run(8, thread -> {
            Random random = new Random(SEED * 8 + thread);
            for (int step = 0; step < STEPS; step++) {
                step(random, kernel);
            }
        });
        for (long each : queues) {
            cl.clFinish(each);
        }
        for (long memory : created) {
            await(() -> cl.clReleaseMemObject(memory) != CL.CL_SUCCESS);
        }
        program.release();
        await(() -> registrations.stream().allMatch(calls -> calls.get() > 0));
        assertTrue(registrations.size() > STEPS / 20, registrations.size() + " registrations");
        assertTrue(registrations.stream().allMatch(calls -> calls.get() == 1));
    }

    private long pick(Random random, AtomicLongArray pool) {
        switch (random.nextInt(20)) {
            case 0: return random.nextLong();
            case 1: return (pool == buffers ? events : buffers).get(random.nextInt(SLOTS));
            default: return pool.get(random.nextInt(SLOTS));
        }
    }

    private void keep(Random random, long memory) {
        if (memory != 0) {
            created.add(memory);
            cl.clReleaseMemObject(buffers.getAndSet(random.nextInt(SLOTS), memory));
        }
    }

    private void step(Random random, long kernel) {
        long on = queues[random.nextInt(queues.length)];
        long memory = pick(random, buffers);
        int size = random.nextInt(SIZE + 32);
        int waits = random.nextInt(2);
        PointerBuffer waitList = waits == 0 ? null : pointers(pick(random, events));
        PointerBuffer event = pointers(0);
        int blocking = random.nextInt(2);
        switch (random.nextInt(15)) {
            case 0:
                keep(random, cl.clCreateBuffer(context.ID, 0, SIZE, null, null));
                break;
            case 1:
                keep(random, cl.clCreateBuffer(context.ID, CL.CL_MEM_USE_HOST_PTR, SIZE, bytes(SIZE), null));
                break;
            case 2:
                Buffer region = pointers(128L * random.nextInt(4), size).getBuffer();
                keep(random, cl.clCreateSubBuffer(memory, 0, CL.CL_BUFFER_CREATE_TYPE_REGION, region, null));
                break;
            case 3:
                cl.clRetainMemObject(memory);
                break;
            case 4:
                cl.clReleaseMemObject(memory);
                break;
            case 5:
                AtomicInteger calls = new AtomicInteger();
                if (cl.clSetMemObjectDestructorCallback(memory, id -> calls.incrementAndGet()) == CL.CL_SUCCESS) {
                    registrations.add(calls);
                }
                break;
            case 6:
                cl.clEnqueueReadBuffer(on, memory, blocking, 0, size, bytes(SIZE), waits, waitList, event);
                break;
            case 7:
                cl.clEnqueueWriteBuffer(on, memory, blocking, 0, size, bytes(SIZE), waits, waitList, event);
                break;
            case 8:
                cl.clEnqueueCopyBuffer(on, memory, pick(random, buffers), 0, size / 2, size / 2, waits, waitList,
                        event);
                break;
            case 9:
                ByteBuffer mapped =
                        cl.clEnqueueMapBuffer(on, memory, 1, CL.CL_MAP_WRITE, 0, size, waits, waitList, null, null);
                cl.clEnqueueUnmapMemObject(on, memory, mapped, 0, null, event);
                if (mapped != null) {
                    mapped.put(size - 1, (byte) 1);
                }
                break;
            case 10:
                cl.clSetKernelArg(kernel, 0, 8, pointers(memory).getBuffer());
                cl.clEnqueueNDRangeKernel(on, kernel, 1, null, pointers(64), null, waits, waitList, event);
                break;
            case 11:
                long user = cl.clCreateUserEvent(context.ID, null);
                cl.clEnqueueReadBuffer(on, memory, CL.CL_FALSE, 0, size, bytes(SIZE), 1, pointers(user), event);
                cl.clSetUserEventStatus(user, random.nextInt(8) == 0 ? -1 : CL.CL_COMPLETE);
                cl.clReleaseEvent(user);
                break;
            case 12:
                cl.clSetEventCallback(pick(random, events), CL.CL_COMPLETE,
                        (id, status) -> cl.clReleaseMemObject(memory));
                break;
            case 13:
                cl.clWaitForEvents(waits, waitList);
                break;
            default:
                cl.clGetMemObjectInfo(memory, CL.CL_MEM_TYPE + random.nextInt(10), random.nextInt(12), bytes(8), null);
        }
        if (event.get(0) != 0) {
            cl.clReleaseEvent(events.getAndSet(random.nextInt(SLOTS), event.get(0)));
        }
    }
}
