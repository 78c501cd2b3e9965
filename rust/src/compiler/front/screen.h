// A pass of the preprocessor alone, which refuses a source before the parser could exhaust stack, time or memory.

#pragma once

#include "bridge.h"

namespace clang {
class Preprocessor;
}

namespace joclrs {

// Reads the main file to its end. Reports one error if it passes a limit or holds what the device lacks, and
// nothing else. The preprocessor is then only fit to be destroyed.
void screen(clang::Preprocessor &preprocessor, const Request &request);

} // namespace joclrs
