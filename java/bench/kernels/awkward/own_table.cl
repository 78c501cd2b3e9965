// The CRC-32 of each record. Every work-item builds the same table, and looks up its own entries.
__kernel void own_table(__global const uchar *records, __global uint *checksums, int length, int n)
{
    int record = get_global_id(0);
    if (record >= n) return;

    uint table[256];
    for (uint entry = 0; entry < 256; entry++) {
        uint value = entry;
        for (int bit = 0; bit < 8; bit++) value = value & 1 ? 0xEDB88320u ^ (value >> 1) : value >> 1;
        table[entry] = value;
    }

    uint crc = ~0u;
    for (int i = 0; i < length; i++) crc = table[(crc ^ records[record * length + i]) & 255] ^ (crc >> 8);
    checksums[record] = ~crc;
}
