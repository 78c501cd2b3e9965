// Takes the place of `__cxa_atexit` in this library alone, by the linker's `--wrap`, so that no static object of Clang,
// LLVM or libstdc++ is ever destroyed. `exit` would destroy them under a compile on another thread, and ahead of the
// application's own exit handlers, which may still call OpenCL. The library is never unloaded, so nothing leaks.

extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
