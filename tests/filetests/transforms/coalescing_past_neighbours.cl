//! stage transformed
// Each field is read and then written. The accesses to the other field don't stand in the way.
typedef struct { float x, y; } Point;
kernel void k(global Point* points) {
    points[get_global_id(0)].x *= 2;
    points[get_global_id(0)].y += 3;
}
// CHECK: [2 x i32] = load global points
// CHECK: store global points[$V], $V, $V @
