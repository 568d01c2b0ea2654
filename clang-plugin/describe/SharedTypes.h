// The classes whose objects pass between the host and a kernel, and must have one layout in both.
//
// A class counts if the kernel's argument leads to it, through any members, pointers and accessors.
// Only what the kernel's code relies on is compared: the members that it names, and the size if it
// copies an object or steps over one. So a class of the host alone, or of the device alone, may
// differ as it likes.
#pragma once

#include "clang-plugin/check/Uses.h"
#include "clang-plugin/describe/Kernels.h"

namespace falx::plugin {

/// A class as one pass lays it out. It refers to nothing of that pass.
struct SharedType {
  /// A member or a base.
  struct Part {
    std::string Name, Type;
    std::uint64_t BitOffset = 0, Bits = 0;
    /// The size of what it points to, or zero.
    std::uint64_t PointeeBits = 0;
    /// 'f' or 'i' if it is, holds or points to floating-point numbers or integers, and else zero.
    char Numbers = 0;
    bool IsClass = false;
    bool IsUsed = false;
  };

  std::string Mangled;
  /// Its name without scope or template arguments, which is cheaper to look for.
  std::string Identifier;
  /// The KernelDecl::Key of the kernel that uses it.
  std::string Kernel;
  std::uint64_t Size = 0;
  bool IsSizeUsed = false;
  /// The host only reserves room for the objects, as for a local accessor's.
  bool IsOnlyCounted = false;
  std::vector<Part> Parts = {};
};

/// In a device pass, adds the shared classes of the kernel to `Out`. `Functions` has what each
/// function that the kernel reaches uses.
void describeSharedTypes(const KernelDecl &Kernel, llvm::ArrayRef<const Uses *> Functions,
                         std::vector<SharedType> &Out);

/// In the host pass, reports each class that the host lays out otherwise. `Device` names the other
/// side for messages, as "the device" or "gfx942".
void compareSharedTypes(llvm::ArrayRef<KernelDecl> Kernels, llvm::ArrayRef<SharedType> OnDevice,
                        llvm::StringRef Device);

} // namespace falx::plugin
