enum { PUSH_COLUMN, ADD, SUBTRACT, MULTIPLY, LARGER };

// Interprets one postfix formula for every row of a table. An instruction is an operation and its operand.
__kernel void formula(__constant int2 *code, __global const float *table, __global float *results, int codeLength,
                      int rows)
{
    int row = get_global_id(0);
    if (row >= rows) return;

    float stack[1024];
    int top = -1;
    for (int pc = 0; pc < codeLength; pc++) {
        switch (code[pc].x) {
        case PUSH_COLUMN: stack[++top] = table[code[pc].y * rows + row]; break;
        case ADD: top--; stack[top] += stack[top + 1]; break;
        case SUBTRACT: top--; stack[top] -= stack[top + 1]; break;
        case MULTIPLY: top--; stack[top] *= stack[top + 1]; break;
        case LARGER: top--; stack[top] = fmax(stack[top], stack[top + 1]); break;
        }
    }
    results[row] = stack[0];
}
