// What the functions on `half` share. They are made of the other types' overloads, which Clang's header declares.

#pragma once

#include <opencl-c.h>

#include "common.h"

#define EACH_VECTOR_WIDTH(define, ...)                                                                                 \
  define(2, __VA_ARGS__) define(3, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__) define(16, __VA_ARGS__)
