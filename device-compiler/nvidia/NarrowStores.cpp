#include "device-compiler/nvidia/NarrowStores.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace falx::compiler::nvidia {

/// The registers that floating-point instructions use, and those that may be copies of them.
static StringSet<> findPossibleFloats(ArrayRef<StringRef> Lines) {
  StringSet<> Registers;
  for (const StringRef Line : Lines) {
    const bool MayHoldFloats = any_of(ArrayRef<StringRef>{"f16", "f32", "f64", "mov.", "selp."},
                                      [&](StringRef Part) { return Line.contains(Part); });
    if (MayHoldFloats)
      for (const StringRef Rest : drop_begin(split(Line, '%')))
        Registers.insert(Rest.take_while(isAlnum));
  }
  return Registers;
}

static void maskInKernel(StringRef Kernel, std::string &Masked) {
  // The parts are all that precedes the register, the width of the store, and the register.
  static const Regex Store("^(\tst\\.[a-z.]*b(8|16|32) .*\\], )%(r[sd]?[0-9]+);$");
  const auto Lines = to_vector(split(Kernel, '\n'));
  const StringSet<> PossibleFloats = findPossibleFloats(Lines);
  ListSeparator Newline("\n");
  for (const StringRef Line : Lines) {
    Masked += Newline;
    SmallVector<StringRef, 4> Parts;
    unsigned StoredBits = 0, RegisterBits = 0;
    if (Line.starts_with("\tst.") && Store.match(Line, &Parts) &&
        PossibleFloats.contains(Parts[3])) {
      to_integer(Parts[2], StoredBits);
      RegisterBits = Parts[3].starts_with("rd") ? 64 : Parts[3].starts_with("rs") ? 16 : 32;
    }
    if (StoredBits < RegisterBits)
      Masked += formatv("\t{{ .reg .b{0} %low; and.b{0} %low, %{1}, {2};{3}%low; }", RegisterBits,
                        Parts[3], maskTrailingOnes<uint64_t>(StoredBits), Parts[1]);
    else
      Masked += Line;
  }
}

std::string maskNarrowStores(StringRef Ptx) {
  // Each kernel numbers its own registers.
  constexpr StringLiteral KernelStart = ".entry ";
  std::string Masked;
  ListSeparator Between(KernelStart);
  for (const StringRef Kernel : split(Ptx, KernelStart)) {
    Masked += Between;
    maskInKernel(Kernel, Masked);
  }
  return Masked;
}

} // namespace falx::compiler::nvidia
