package dev.joclrs.test;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a task on several threads that start together, and passes a failure on. */
final class Threads {
    private Threads() {
    }

    static void run(int count, IntConsumer task) {
        ExecutorService pool = Executors.newFixedThreadPool(count);
        Phaser start = new Phaser(count);
        try {
            CompletableFuture.allOf(IntStream.range(0, count).mapToObj(index -> CompletableFuture.runAsync(() -> {
                start.arriveAndAwaitAdvance();
                task.accept(index);
            }, pool)).toArray(CompletableFuture<?>[]::new)).get();
        } catch (InterruptedException | ExecutionException failure) {
            throw new AssertionError(failure);
        } finally {
            pool.shutdownNow();
        }
    }
}
