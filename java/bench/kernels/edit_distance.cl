#define MAX_LENGTH 32

// Levenshtein's distance from each word to the query. Words lie MAX_LENGTH bytes apart.
__kernel void edit_distance(__global const char *words, __global const int *lengths, __constant char *query,
                            int queryLength, __global int *distances, int n)
{
    int id = get_global_id(0);
    if (id >= n) return;

    int row[MAX_LENGTH + 1];
    for (int j = 0; j <= queryLength; j++) row[j] = j;
    for (int i = 1; i <= lengths[id]; i++) {
        char letter = words[id * MAX_LENGTH + i - 1];
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= queryLength; j++) {
            int above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter != query[j - 1]));
            diagonal = above;
        }
    }
    distances[id] = row[queryLength];
}
