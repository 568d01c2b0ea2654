// Defines what kernel_entry.hpp declares: entries in the device pass, and in the host pass the
// tables that the integration header fills. Unit tests define FALX_KERNEL_TABLE and bring their
// own.
#ifndef FALX_KERNEL_TABLE
#define FALX_KERNEL_TABLE

#include <sycl/detail/kernel_entry.hpp>

#include <cstdint>
#include <string>
#include <typeinfo>

/// The plugin passes the arguments of a kernel attribute through this, and reads them from the
/// call.
template <typename... Values> constexpr int __falx_attribute_arguments(Values...) { return 0; }

namespace sycl::detail {

/// Tells one instantiation of kernel_record from every other, in both passes.
template <typename Name, typename Body> struct entry_name;

/// FNV-1a.
constexpr std::uint64_t hash_name(const char *name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  while (*name)
    hash = (hash ^ static_cast<unsigned char>(*name++)) * 0x100000001b3;
  return hash;
}

/// Stands for a type that the integration header cannot spell, such as a lambda's.
template <std::uint64_t Hash> struct hashed;

// The integration header specializes these.
namespace {
template <typename Key> constexpr const falx_kernel_record *record_of = nullptr;
/// Only for a type of this file alone, whose mangled name another file's type may share.
template <typename Key> constexpr const char *name_of = nullptr;
/// Only for GCC: whether its lambda has each capture where Clang's has.
template <typename Key, typename Lambda> constexpr bool captures_match = true;
} // namespace

#if defined(__SYCL_DEVICE_ONLY__)

/// A body as bytes, so that an entry runs no constructor or destructor.
template <typename Body> struct alignas(Body) argument {
  unsigned char bytes[sizeof(Body)];
};

template <typename Name, typename Body>
[[clang::sycl_kernel_entry_point(entry_name<Name, Body>)]] void kernel_entry(argument<Body> given) {
  reinterpret_cast<const Body &>(given)();
}

template <typename Name, typename Body> const falx_kernel_record *kernel_record() {
  (void)&kernel_entry<Name, Body>;
  return nullptr;
}

template <typename Name> const char *stable_name() {
  return __builtin_sycl_unique_stable_name(Name);
}

#elif __has_attribute(falx_external)

template <typename Name, typename Body> const falx_kernel_record *kernel_record() {
  using entry = entry_name<Name, Body>;
  return record_of<hashed<hash_name(__builtin_sycl_unique_stable_name(entry))>>;
}

template <typename Name> const char *stable_name() {
  constexpr const char *mangled = __builtin_sycl_unique_stable_name(Name);
  constexpr const char *unique = name_of<hashed<hash_name(mangled)>>;
  return unique ? unique : mangled;
}

#elif defined(FALX_INTEGRATION_HEADER)

template <typename Name, typename Body> const falx_kernel_record *kernel_record() {
  constexpr const falx_kernel_record *record = record_of<Name>;
  static_assert(record, "the device pass did not see this kernel; submit it outside any #if that "
                        "tests __SYCL_DEVICE_ONLY__ or the compiler");
  static_assert(!record || (record->argument_size == sizeof(Body) &&
                            captures_match<Name, typename Body::function_type>),
                "the host compiler lays this kernel's captures out differently from Clang; "
                "capture explicitly, or use a function object");
  return record;
}

template <typename Name> const char *stable_name() {
  if constexpr (name_of<Name> != nullptr)
    return name_of<Name>;
  // A pointer to a type can be named even if the type is incomplete. Its name starts with 'P'.
  static const auto &mangled = *new std::string("_ZTS" + std::string(typeid(Name *).name() + 1));
  return mangled.c_str();
}

#else

// Editors and linters parse programs without the plugin, so only generating code is an error.
[[gnu::error("kernels need the Falx plugin; compile this file with falx++")]] void needs_plugin();

template <typename Name, typename Body> const falx_kernel_record *kernel_record() {
  needs_plugin();
  return nullptr;
}

template <typename Name> const char *stable_name() {
  needs_plugin();
  return nullptr;
}

#endif

} // namespace sycl::detail
#endif
