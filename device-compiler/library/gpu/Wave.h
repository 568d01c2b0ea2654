// The operations on a wave that each GPU's folder defines for the code that they share.
#pragma once

#include <sycl/detail/device_builtins.hpp>

namespace falx::device {

using namespace sycl::detail;
using Word = std::uint32_t;

/// The `Value` of the sub-group's `Lane`, which is the same throughout the sub-group.
Word readLane(Word Value, unsigned Lane);

/// A scan combines each lane's value with the result of steps 0, 1, ... until 2^Step reaches the
/// sub-group's size. A step gives a lower lane's value or `Identity`, so a partial wave is no
/// special case. `Step` is constant.
Word scanStep(Word Value, Word Identity, unsigned Step);

} // namespace falx::device
