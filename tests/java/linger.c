// Preloaded, this keeps an exiting process alive after its exit handlers, so that its other threads run into whatever
// those have destroyed.

#include <unistd.h>

__attribute__((destructor)) static void linger(void) { usleep(500 * 1000); }
