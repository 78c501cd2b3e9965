//! stage imported
//! safety strict
// The runtime is called under a condition: always for `printf`, and in strict mode where a divisor is 0.
kernel void k(uint a, uint b) {
#line 10
    uint quotient = a / b;
    printf("%u\n", quotient);
}
// CHECK: $(is_zero=$V): i1 = icmp eq $V, 0
// CHECK: if $is_zero call DivisionByZero() @10
// CHECK: if true call Print([Pointer, Int { bits: 32, components: 1 }])($V, $V) @11
