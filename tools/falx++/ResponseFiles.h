// Arguments of the form @FILE, which stand for the words in that file.
#pragma once

#include "tools/falx++/Words.h"

namespace falx::driver {

/// Replaces each one as Clang would. Throws if a file cannot be read, or includes itself.
Words expandResponseFiles(const Words &Given);

/// An argument that stands for all of `Arguments`. Its file lasts until this process, or the
/// program that replaces it, ends.
std::string makeResponseFile(const Words &Arguments);

} // namespace falx::driver
