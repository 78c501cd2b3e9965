__kernel void primes(__global int *isPrime)
{
    int n = get_global_id(0);
    int prime = n >= 2;
    for (int divisor = 2; divisor * divisor <= n; divisor++) {
        if (n % divisor == 0) {
            prime = 0;
            break;
        }
    }
    isPrime[n] = prime;
}
