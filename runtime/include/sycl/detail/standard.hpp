// The parts of the standard library that Falx's headers use. Both passes parse them in every
// compile, so with libstdc++ only those parts are taken from its largest headers.
#pragma once

#include <new>
#include <string>
#include <utility>

#ifdef __GLIBCXX__

#include <bits/functional_hash.h>
#include <bits/range_access.h>
#include <bits/std_function.h>
#include <bits/std_mutex.h>
#include <bits/stl_function.h>
#include <bits/stl_iterator.h>

namespace std {
_GLIBCXX_BEGIN_NAMESPACE_VERSION
template <typename> class optional;
template <typename...> class variant;
_GLIBCXX_END_NAMESPACE_VERSION
} // namespace std

#else

#include <functional>
#include <iterator>
#include <mutex>
#include <optional>
#include <variant>

#endif
