//! stage imported
// The processor traps on a division by 0, and on `INT_MIN / -1`. Both divisors are replaced with 1, and the quotient
// by -1 is a negation.
kernel void k(global int* data, int divisor) {
    data[get_global_id(0)] /= divisor;
}
// CHECK: $(divisor=$V): i32 = argument
// CHECK: $(next=$V): i32 = add $divisor, 1
// CHECK: $(traps=$V): i1 = icmp ult $next, 2
// CHECK: $(safe=$V): i32 = select $traps, 1, $divisor
// CHECK: $(quotient=$V): i32 = sdiv $V, $safe
// CHECK: sub 0, $quotient
// CHECK-NOT: DivisionByZero
