// A function that is named like a built-in may use that built-in's other overloads, and so may the rest of the program.

typedef struct { float2 from, to; } Segment;
float length(Segment s) { return length(s.to - s.from); }

float clamp(float x, float low, float high);

//! launch dot global=1
//! arg out float[5]
//! expect out = [5, 42, 1, 11, 0]
kernel void dot(global float* out) {
    out[0] = length((Segment){(float2)(1, 1), (float2)(4, 5)});
    out[1] = clamp(7.0f, 0.0f, 1.0f);
    out[2] = clamp((float2)7, 0.0f, 1.0f).x;
    out[3] = dot((float2)(1, 2), (float2)(3, 4));
    out[4] = max(-out[3], 0);
}

float clamp(const float x, const float low, const float high) { return 42; }
