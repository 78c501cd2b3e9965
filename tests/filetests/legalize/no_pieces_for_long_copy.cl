//! stage imported
// A long copy becomes a loop, which bounds the size of the code.
typedef struct { int words[1000]; } Page;

kernel void k(global Page* to, global const Page* from) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
// CHECK: loop to
// CHECK: load global from
// CHECK: store global to
// CHECK-NOT: store
// CHECK: repeat
