//! 64-bit `atom_min` under contention, from two queues at once.

use crate::support::*;
use std::collections::HashMap;

const PRAGMA: &str = "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n";
const ITEMS: usize = 1 << 17;

/// Runs each kernel on a queue of its own. A shared user event starts them together.
fn race(setup: &Setup, kernels: [cl_kernel; 2], items: usize) {
    let gate = setup.user_event();
    let events = kernels.map(|kernel| {
        let own = setup.with_queue(0);
        ok!(clEnqueueWaitForEvents(own.queue, 1, &gate));
        own.launch(kernel, items)
    });
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clWaitForEvents(2, events.as_ptr()));
}

/// Checks that some serial order of `(key, returned)` calls, with distinct keys, takes `initial` to `last`.
fn assert_serializable<T: Copy + Ord + std::hash::Hash + std::fmt::Debug>(initial: T, last: T, calls: &[(T, T)]) {
    // The calls that lowered the value must form one chain, and each other call must have seen a link of it.
    let mut lowered = HashMap::new();
    for &(key, returned) in calls.iter().filter(|(key, returned)| key < returned) {
        assert_eq!(lowered.insert(returned, key), None, "two calls replaced {returned:?}");
    }
    let mut chain: Vec<T> = std::iter::successors(Some(initial), |value| lowered.get(value).copied()).collect();
    assert_eq!((chain.len() - 1, chain.last()), (lowered.len(), Some(&last)));
    chain.reverse();
    assert_eq!(calls.iter().find(|(_, returned)| chain.binary_search(returned).is_err()), None);
}

fn contend<T: Copy + Default + Ord + std::hash::Hash + std::fmt::Debug>(type_name: &str, key_of_rank: fn(u64) -> T) {
    let setup = Setup::new();
    let source = format!(
        "{PRAGMA}kernel void k(volatile global {type_name}* word, global {type_name}* keys) {{
            keys[get_global_id(0)] = atom_min(word, keys[get_global_id(0)]);
        }}"
    );
    // Falling ranks over the whole range keep the word changing, and the swaps mix in calls that lose.
    let step = u64::MAX / (2 * ITEMS as u64 - 1);
    let rank = |call: usize| if call + 1 == 2 * ITEMS { 0 } else { u64::MAX - call as u64 * step };
    let keys = [0, 1].map(|queue| (0..ITEMS).map(|item| key_of_rank(rank(2 * (item ^ 5) + queue))).collect::<Vec<T>>());
    let (initial, lowest) = (key_of_rank(u64::MAX), key_of_rank(0));
    let (word, buffers) = (setup.buffer(&[initial]), keys.each_ref().map(|keys| setup.buffer(keys)));
    let kernels = buffers.map(|buffer| setup.kernel(&source, "k", &[word, buffer]));
    // The first round also compiles, which keeps the queues apart.
    for _ in 0..4 {
        for (buffer, values) in [(word, &[initial][..]), (buffers[0], &keys[0]), (buffers[1], &keys[1])] {
            let (size, host) = (size_of_val(values), values.as_ptr().cast());
            ok!(clEnqueueWriteBuffer(setup.queue, buffer, CL_TRUE, 0, size, host, 0, null(), null_mut()));
        }
        race(&setup, kernels, ITEMS);
        let returned = buffers.into_iter().flat_map(|buffer| setup.read::<T>(buffer));
        assert_eq!(setup.read::<T>(word), [lowest]);
        assert_serializable(initial, lowest, &keys.iter().flatten().copied().zip(returned).collect::<Vec<_>>());
    }
}

#[test]
fn unsigned_results_fit_a_serial_order() {
    contend("ulong", |rank| rank);
}

#[test]
fn signed_results_fit_a_serial_order() {
    contend("long", |rank| i64::MIN.wrapping_add_unsigned(rank));
}

/// One queue lowers a word's high half through 64-bit minima, which clear the low half, while the other counts in
/// the low half with 32-bit atomics. Each count is either handed to a minimum or still there.
#[test]
fn mixed_widths_on_one_word_lose_nothing() {
    let setup = Setup::new();
    let source = format!(
        "{PRAGMA}kernel void lower(volatile global ulong* word, global uint* taken) {{
            ulong key = (ulong)(get_global_size(0) - get_global_id(0)) << 32, old = atom_min(word, key);
            taken[get_global_id(0)] = old > key ? (uint)old : 0;
        }}
        kernel void count(volatile global uint* word, global uint* taken) {{
            // Now and then a float exchange takes the count away too.
            size_t id = get_global_id(0);
            taken[id] = id % 64 ? 0 : as_uint(atomic_xchg((volatile global float*)word, 0.0f));
            atomic_inc(word);
        }}"
    );
    let (word, taken) = (setup.buffer(&[0u64]), [(); 2].map(|()| setup.buffer(&vec![0u32; ITEMS])));
    let kernels =
        [setup.kernel(&source, "lower", &[word, taken[0]]), setup.kernel(&source, "count", &[word, taken[1]])];
    for _ in 0..4 {
        ok!(clEnqueueWriteBuffer(setup.queue, word, CL_TRUE, 0, 8, bytes_of(&(u64::MAX << 32)), 0, null(), null_mut()));
        race(&setup, kernels, ITEMS);
        let taken: u32 = taken.into_iter().flat_map(|buffer| setup.read::<u32>(buffer)).sum();
        let halves = setup.read::<u32>(word);
        assert_eq!((halves[0] + taken, halves[1]), (ITEMS as u32, 1));
    }
}

#[test]
fn local_results_fit_a_serial_order_in_each_group() {
    let setup = Setup::new();
    let source = format!(
        "{PRAGMA}kernel __attribute__((reqd_work_group_size(256, 1, 1))) void k(global T* keys, global T* minima) {{
            volatile local T word;
            if (get_local_id(0) == 0) word = LONG_MAX;
            barrier(CLK_LOCAL_MEM_FENCE);
            keys[get_global_id(0)] = atom_min(&word, keys[get_global_id(0)]);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_local_id(0) == 0) minima[get_group_id(0)] = word;
        }}"
    );
    let mut keys: Vec<u64> = (1..=4096u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    (keys[7], keys[300], keys[600]) = (0, 1 << 63, u64::MAX);
    // Flipping the top bit turns the signed order into the unsigned one.
    for (type_name, flip) in [("ulong", 0), ("long", 1 << 63)] {
        let buffers = [(); 2].map(|()| [setup.buffer(&keys), setup.buffer(&[0u64; 16])]);
        let source = format!("#define T {type_name}\n{source}");
        race(&setup, buffers.map(|buffers| setup.kernel(&source, "k", &buffers)), keys.len());
        for [returned, minima] in buffers.map(|buffers| buffers.map(|buffer| setup.read::<u64>(buffer))) {
            let calls: Vec<_> =
                keys.iter().zip(returned).map(|(key, returned)| (key ^ flip, returned ^ flip)).collect();
            for (calls, minimum) in calls.chunks(256).zip(minima) {
                assert_serializable(i64::MAX as u64 ^ flip, minimum ^ flip, calls);
            }
        }
    }
}
