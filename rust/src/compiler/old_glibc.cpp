// LLVM and libstdc++ call arc4random, which came with glibc 2.36. With this hidden one the library loads on 2.34.

#include <cerrno>
#include <cstdint>
#include <sys/random.h>

// <stdlib.h> would declare it with default visibility, hence the label.
uint32_t randomWord() __asm__("arc4random");

uint32_t randomWord() {
  uint32_t word = 0;
  while (getrandom(&word, sizeof word, 0) < 0 && errno == EINTR) {
  }
  return word;
}
