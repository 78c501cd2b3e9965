// Data races that the sanitizer must find.

//! launch one_cell global=256 local=64 sanitize
//! arg in int[256] = 1
//! arg out int[256]
//! report one_cell: data race on out[0]: line 8 writes it in work-item
//! fails
kernel void one_cell(global const int* in, global int* out) { out[0] += in[get_global_id(0)]; }

//! launch tree_sum global=256 local=64 sanitize
//! report line 19 reads it in work-item (0, 0, 0), with no barrier between; the code may count on a warp's lock-step
//! fails
kernel void tree_sum(global const int* in, global int* out) {
    local int t[64];
    int l = get_local_id(0);
    t[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = 32; s > 0; s >>= 1)
        if (l < s) t[l] += t[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) out[get_group_id(0)] = t[0];
}

//! launch wrong_fence global=128 local=64 sanitize
//! report out[0]: line 29 writes it in work-item (0, 0, 0), and line 31 reads it in work-item (1, 0, 0), with no barrier between that has CLK_GLOBAL_MEM_FENCE
//! fails
kernel void wrong_fence(global int* in, global int* out) {
    int i = get_global_id(0);
    out[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    in[i] = out[i ^ 1];
}

//! launch other_group global=128 local=64 sanitize
//! report out[0]: line 39 writes it in work-item (0, 0, 0), and line 41 reads it in work-item (64, 0, 0), in work-groups that no barrier can order
//! fails
kernel void other_group(global int* in, global int* out) {
    int i = get_global_id(0);
    out[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    in[i] = out[i ^ 64];
}

//! launch in_place global=8,8 sanitize
//! report out[8]: line 49 writes it in work-item (0, 1, 0), and line 49 reads it in work-item (0, 0, 0), with nothing to order them
//! fails
kernel void in_place(global int* out) {
    int i = get_global_id(1) * 8 + get_global_id(0);
    out[i] = out[i] + out[i + 8];
}

//! launch one_byte global=2 sanitize
//! report line 57 writes it in work-item (0, 0, 0), and line 59 reads it in work-item (1, 0, 0)
//! fails
kernel void one_byte(global int* in, global int* out) {
    if (get_global_id(0) == 0)
        ((global char*)out)[7] = 1;
    if (get_global_id(0) == 1)
        in[0] = out[1];
}

//! launch plain_and_atomic global=64 local=64 sanitize
//! report line 66 updates it atomically in work-item
//! fails
kernel void plain_and_atomic(global int* in, global int* out) {
    atomic_inc(out);
    in[get_global_id(0)] = out[0];
}

//! launch one_of_two_values global=32 sanitize
//! report out[0]: line 73 writes it in work-item (0, 0, 0), and line 73 writes it in work-item (31, 0, 0)
//! fails
kernel void one_of_two_values(global int* out) { out[0] = get_global_id(0) == 31; }

//! launch through_two_names global=64 sanitize
//! arg other same out
//! report data race on
//! fails
kernel void through_two_names(global int* out, global const int* other) { out[get_global_id(0)] = other[get_global_id(0) + 1]; }

//! launch through_a_stored_pointer global=2 local=2 sanitize
//! report data race on out[3]
//! fails
kernel void through_a_stored_pointer(global int* in, global int* out) {
    global int* volatile pointers[2] = {in, out};
    pointers[in[0] & 1][3] = get_global_id(0);
}

//! launch not_awaited global=64 local=64 sanitize
//! report t[0]: line 94 writes it by an asynchronous copy in work-item (0, 0, 0), and line 96 reads it in work-item (0, 0, 0), with no wait_group_events between
//! fails
kernel void not_awaited(global int* in, global int* out) {
    local int t[64];
    event_t copy = async_work_group_copy(t, in, 64, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0)];
    wait_group_events(1, &copy);
}

//! launch never_awaited global=64 local=64 sanitize
//! report line 107: data race: the group ends with no wait_group_events
//! fails
kernel void never_awaited(global int* out) {
    local int t[64];
    t[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    async_work_group_copy(out, t, 64, 0);
}

// An atomic orders only what comes before it.
//! launch after_the_ticket global=64 sanitize
//! report data race on out[0]
//! fails
kernel void after_the_ticket(global int* in, global int* out) { out[0] = atomic_inc(in); }

// Each pair of lines is reported once.
//! launch two_pairs global=64 sanitize
//! report in[0]: line 122 writes it
//! report out[0]: line 123 writes it
//! fails
kernel void two_pairs(global int* in, global int* out) {
    in[get_global_id(0) / 2] = get_global_id(0);
    out[get_global_id(0) / 2] = get_global_id(0);
}

// Groups share no local memory, even where they run in turn at one address.
//! launch local_tickets global=32 local=16 sanitize
//! report data race on out[0]
//! fails
kernel void local_tickets(global int* out) {
    local int next;
    next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (atomic_inc(&next) == 0) out[0] = get_group_id(0) + 1;
    atomic_inc(&next);
}

//! launch in_a_header global=2 sanitize
//! report line 7 of sums.h writes it
//! fails
#line 7 "sums.h"
kernel void in_a_header(global int* out) { out[0] = get_global_id(0); }

//! launch repeated_update global=64 sanitize
//! report repeated_update: data race on out[5]
//! fails
kernel void repeated_update(global int* in, global int* out) {
    int i = get_global_id(0), own = i == 40 ? 5 : i;
    for (int k = 0; k <= i % 7; k++) out[own] += in[k];
}

//! launch late_stray_read global=64 sanitize
//! report late_stray_read: data race on out[3]
//! fails
kernel void late_stray_read(global int* in, global int* out) {
    int i = get_global_id(0);
    for (int k = 0; k < 100 + in[i] % 2; k++) out[i] += out[k == 99 && i == 4 ? 3 : i];
}

//! launch late_round global=64 local=64 sanitize
//! report late_round: data race on t[1]
//! fails
kernel void late_round(global int* in, global int* out) {
    local int t[64];
    int l = get_local_id(0);
    t[l] = 0;
    for (int round = 0; round < 100; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        t[l] += t[round == 99 && l == 0 ? 1 : l] + round + 1;
    }
    out[l] = t[l];
}

//! launch newest_atomic global=32 local=32 sanitize
//! report newest_atomic: data race on out[0]
//! fails
kernel void newest_atomic(global int* in, global int* out) {
    int l = get_local_id(0);
    out[l] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l < 2) atomic_inc(out);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l == 0) atomic_inc(out);
    in[l] = out[0];
}

//! launch second_read global=32 local=32 sanitize
//! report line 5 of again.h reads it
//! fails
#line 1 "again.h"
kernel void second_read(global int* in, global int* out) {
    int l = get_local_id(0), next = (l + 1) % 32;
    int sum = out[next];
    barrier(CLK_GLOBAL_MEM_FENCE);
    sum += out[next];
    out[l] = sum;
}

// The other group's store equals the first group's last, but not the one before its barrier.
//! launch fenced_overwrite global=32 local=16 sanitize
//! report fenced_overwrite: data race on out[0]
//! fails
kernel void fenced_overwrite(global int* out) {
    if (get_global_id(0) == 0) out[0] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[0] = 5;
}

// An update reads too, so it races although it changes nothing.
//! launch idle_update global=32 sanitize
//! report idle_update: data race on out[0]
//! fails
kernel void idle_update(global int* in, global int* out) { out[0] *= in[0]; }

//! launch rows global=8,4 sanitize
//! arg width int = 7
//! report rows: data race on out[7]
//! fails
kernel void rows(global int* out, int width) { out[get_global_id(1) * width + get_global_id(0)] = get_global_id(0); }

// The equal stores must be remembered, for the work-item that came first to race with.
//! launch byte_overwrite global=2 sanitize
//! report byte_overwrite: data race on out[0]
//! fails
kernel void byte_overwrite(global volatile uchar* out) {
    out[0] = 5;
    if (get_global_id(0) == 0) out[0] = 7;
}
