package dev.joclrs.bench.workload;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;

/** Integer work: hashing, look-ups and private arrays. */
final class Searches {
    static final List<Workload> ALL = List.of(
            new Workload("sha1", Searches::sha1),
            new Workload("hash_lookup", Searches::hashLookup),
            new Workload("binary_search", Searches::binarySearch),
            new Workload("edit_distance", Searches::editDistance));

    private static final int WORD_SPACING = 32;

    private Searches() { }

    private static void sha1(Job job) {
        int n = 100_003;
        int[] messages = job.data.ints(8 * n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] digests = new int[5 * n];
        job.launch("sha1", Range.covering(n), messages, digests, n);
        job.check(() -> {
            IntBuffer expected = IntBuffer.allocate(5 * n);
            ByteBuffer message = ByteBuffer.allocate(32);
            MessageDigest sha1 = newSha1();
            for (int i = 0; i < n; i++) {
                message.asIntBuffer().put(messages, 8 * i, 8);
                expected.put(ByteBuffer.wrap(sha1.digest(message.array())).asIntBuffer());
            }
            Expect.equal(digests, expected::get);
        });
    }

    private static MessageDigest newSha1() {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-1", e);
        }
    }

    private static void hashLookup(Job job) {
        int n = 500_009;
        int[] table = new int[200_003];
        for (int key : job.data.ints(140_000, 1, 250_000)) {
            table[probe(table, key)] = key;
        }
        int[] keys = job.data.ints(n, 1, 250_000);
        int[] slots = new int[n];
        job.launch("hash_lookup", Range.covering(n), table, table.length, keys, slots, n);
        job.check(() -> Expect.equal(slots, i -> {
            int slot = probe(table, keys[i]);
            return table[slot] == 0 ? -1 : slot;
        }));
    }

    /** The slot that holds {@code key}, or the free one where it belongs. */
    private static int probe(int[] table, int key) {
        int hash = (key ^ key >>> 16) * 0x85EBCA6B;
        hash = (hash ^ hash >>> 13) * 0xC2B2AE35;
        int slot = Integer.remainderUnsigned(hash ^ hash >>> 16, table.length);
        while (table[slot] != key && table[slot] != 0) {
            slot = (slot + 1) % table.length;
        }
        return slot;
    }

    private static void binarySearch(Job job) {
        int[] sorted = job.data.ints(100_000, 1, 100);
        Arrays.parallelPrefix(sorted, Integer::sum);
        int[] keys = job.data.ints(300_000, 0, sorted[sorted.length - 1]);
        int[] positions = new int[keys.length];
        job.launch("binary_search", Range.exactly(keys.length), sorted, sorted.length, keys, positions);
        job.check(() -> Expect.equal(positions, i -> {
            int found = Arrays.binarySearch(sorted, keys[i]);
            return found >= 0 ? found : -found - 1;
        }));
    }

    private static void editDistance(Job job) {
        int n = 40_009;
        byte[] words = job.data.bytes(n * WORD_SPACING, 'a', 'i');
        int[] lengths = job.data.ints(n, 8, WORD_SPACING + 1);
        byte[] query = job.data.bytes(20, 'a', 'i');
        int[] distances = new int[n];
        job.launch("edit_distance", Range.covering(n), words, lengths, query, query.length, distances, n);
        job.check(() -> Expect.equal(distances, id -> {
            int[][] cost = new int[lengths[id] + 1][query.length + 1];
            for (int i = 0; i <= lengths[id]; i++) {
                for (int j = 0; j <= query.length; j++) {
                    cost[i][j] = i == 0 || j == 0 ? i + j : Math.min(Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + (words[id * WORD_SPACING + i - 1] == query[j - 1] ? 0 : 1));
                }
            }
            return cost[lengths[id]][query.length];
        }));
    }
}
