uint scramble(uint key)
{
    key = (key ^ key >> 16) * 0x85EBCA6B;
    key = (key ^ key >> 13) * 0xC2B2AE35;
    return key ^ key >> 16;
}

// Open addressing with linear probing; 0 marks a free slot.
__kernel void hash_lookup(__global const uint *table, uint capacity, __global const uint *keys, __global int *slots,
                          int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    uint key = keys[i];
    for (uint slot = scramble(key) % capacity;; slot = (slot + 1) % capacity) {
        uint found = table[slot];
        if (found == key || found == 0) {
            slots[i] = found == key ? slot : -1;
            return;
        }
    }
}
