// `a * b + c` rounds alike whether the compiler knows the factors or not.

kernel void known_and_unknown(global int* same, global const float* in) {
    float addend = in[get_global_id(0) + 2];
    int known = 3;
    same[get_global_id(0)] = known * 0.1f + addend == in[0] * in[1] + addend;
}
//! launch known_and_unknown global=16
//! arg in float[18] = if i == 0 { 3.0 } else if i == 1 { 0.1 } else { -0.3 }
//! arg same int[16]
//! expect same = 1
