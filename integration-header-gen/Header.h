// Writes the integration header.
#pragma once

#include "integration-header-gen/Description.h"

namespace falx::header {

/// C++17 that holds the unit's records and images, registers them, and fills the tables of
/// sycl/detail/kernel_table.hpp, which it follows.
std::string write(const Unit &Described);

} // namespace falx::header
