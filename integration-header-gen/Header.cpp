#include "integration-header-gen/Header.h"

#include <sycl/detail/kernel_table.hpp>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace falx::header {
namespace {

constexpr const char *KernelKinds[] = {"FALX_KERNEL_SINGLE_TASK", "FALX_KERNEL_RANGE",
                                       "FALX_KERNEL_ND_RANGE", "FALX_KERNEL_HIERARCHICAL"};
constexpr const char *SlotKinds[] = {"FALX_SLOT_ACCESSOR", "FALX_SLOT_LOCAL_ACCESSOR",
                                     "FALX_SLOT_SCRATCH"};

/// A string literal of any bytes. It is also safe at the end of a comment.
std::string literal(StringRef Bytes) {
  std::string Text = "\"";
  for (const unsigned char Byte : Bytes) {
    // Question marks could form a trigraph.
    if (isPrint(Byte) && Byte != '"' && Byte != '\\' && Byte != '?')
      Text += char(Byte);
    else
      Text += {'\\', char('0' + (Byte >> 6)), char('0' + (Byte >> 3 & 7)), char('0' + (Byte & 7))};
  }
  return Text += '"';
}

std::string typeFor(const Key &Lookup) {
  if (!Lookup.Spelling.empty())
    return Lookup.Spelling;
  return formatv("hashed<{0:x}u>", sycl::detail::hash_name(Lookup.Mangled.c_str()));
}

/// Each SYCL_EXTERNAL function has a symbol that its callers refer to. So the linker takes the
/// defining object from an archive, keeps its library, or says that there is none.
void writeMarkers(raw_ostream &Out, const Unit &Described) {
  const auto Declare = [&](StringRef Prefix, size_t Index, const std::string &Symbol) {
    Out << formatv("[[gnu::visibility(\"default\")]] extern const char {0}_{1} __asm__({2})",
                   Prefix, Index, literal(Symbol + ".falx"));
  };
  for (auto [Index, Symbol] : enumerate(Described.Exports)) {
    Declare("export", Index, Symbol);
    Out << " __attribute__((weak)) = 0;\n";
  }
  for (auto [Index, Symbol] : enumerate(Described.Imports)) {
    Declare("import", Index, Symbol);
    Out << formatv(";\n[[gnu::used, gnu::retain]] static const char *const need_{0} = "
                   "&import_{0};\n",
                   Index);
  }
}

void writeLayout(raw_ostream &Out, size_t Index, const Kernel &Described) {
  Out << formatv("\n// Kernel {0}, from {1}\n", Index, literal(Described.Location));
  for (const Capture &Part : Described.Captures)
    Out << formatv("//   {0} bytes at {1}: {2} of type {3}\n", Part.Size, Part.Offset,
                   literal(Part.Name), literal(Part.Type));
  if (Described.Slots.empty())
    return;
  Out << formatv("constexpr falx_slot_record slots_{0}[] = {{", Index);
  interleaveComma(Described.Slots, Out, [&](const falx_slot_record &Slot) {
    Out << '{' << SlotKinds[Slot.kind] << ", " << Slot.offset << '}';
  });
  Out << "};\n";
}

void writeKernels(raw_ostream &Out, ArrayRef<Kernel> Kernels) {
  if (Kernels.empty())
    return;
  for (auto [Index, Described] : enumerate(Kernels))
    writeLayout(Out, Index, Described);
  Out << "\nconstexpr falx_kernel_record kernels[] = {\n";
  for (auto [Index, K] : enumerate(Kernels))
    Out << formatv("    {{{0}, &record, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {{{8}}, {9:x}u, "
                   "{10:x}u},\n",
                   literal(K.Name), K.Slots.empty() ? "nullptr" : "slots_" + utostr(Index),
                   K.Slots.size(), K.ArgumentSize, KernelKinds[K.Kind], K.Dimensions, K.IsFileLocal,
                   K.SubGroupSize, iterator_range(K.GroupSize), K.Aspects, K.BodyHash);
  Out << "};\n";
}

/// Returns the value of falx_module_record::kernel_extensions.
StringRef writeKernelExtensions(raw_ostream &Out, ArrayRef<Kernel> Kernels) {
  if (all_of(Kernels, [](const Kernel &K) { return K.AspectsFrom64.empty(); }))
    return "nullptr";
  for (auto [Index, K] : enumerate(Kernels))
    if (!K.AspectsFrom64.empty())
      Out << formatv("constexpr uint32_t aspects_{0}[] = {{{1}};\n", Index,
                     iterator_range(K.AspectsFrom64));
  Out << "constexpr falx_kernel_extension extensions[] = {\n";
  for (auto [Index, K] : enumerate(Kernels))
    Out << formatv("    {{sizeof(falx_kernel_extension), {0}, {1}},\n", K.AspectsFrom64.size(),
                   K.AspectsFrom64.empty() ? "nullptr" : "aspects_" + utostr(Index));
  Out << "};\n";
  return "extensions";
}

void writeImages(raw_ostream &Out, ArrayRef<Image> Images) {
  for (auto [Index, Built] : enumerate(Images))
    Out << formatv("\n// For {0}\n[[gnu::section(\".falx.images\"), gnu::aligned(8)]] "
                   "constexpr unsigned char image_{1}[] =\n    ",
                   literal(Built.Label), Index)
        << literal(Built.Bytes) << ";\n";
  Out << "\nconstexpr falx_image_record images[] = {\n";
  for (auto [Index, Built] : enumerate(Images))
    Out << formatv("    {{image_{0}, {1}, {2}, {3}},\n", Index, Built.Bytes.size(),
                   Built.FirstKernel, Built.KernelCount);
  Out << "};\n";
}

void writeGlobals(raw_ostream &Out, ArrayRef<Global> Globals) {
  if (Globals.empty())
    return;
  for (auto [Index, Variable] : enumerate(Globals))
    Out << formatv("extern char global_{0}[] __asm__({1});\n", Index, literal(Variable.Symbol));
  Out << "constexpr falx_global_record globals[] = {\n";
  for (auto [Index, Variable] : enumerate(Globals))
    Out << formatv("    {{{0}, global_{1}, {2}, {3}},\n", literal(Variable.Name), Index,
                   Variable.Size, Variable.Alignment);
  Out << "};\n";
}

void writeModule(raw_ostream &Out, const Unit &Described) {
  Out << "namespace sycl::detail::unit {\n"
         "[[gnu::visibility(\"hidden\")]] extern const char library __asm__(\"__dso_handle\");\n";
  writeMarkers(Out, Described);
  writeGlobals(Out, Described.Globals);
  Out << "namespace {\nextern falx_module_record record;\n";
  writeKernels(Out, Described.Kernels);
  const StringRef Extensions = writeKernelExtensions(Out, Described.Kernels);
  writeImages(Out, Described.Images);
  Out << formatv("\nfalx_module_record record = {{{0}, {1}, {{}, {2}, images, {3}, {4}, "
                 "&library, {5}, {6}, sizeof(falx_module_record), {7}};\n",
                 int(FALX_RECORD_VERSION), Described.Kernels.size(),
                 Described.Kernels.empty() ? "nullptr" : "kernels", Described.Images.size(),
                 literal(Described.Source), Described.Globals.empty() ? "nullptr" : "globals",
                 Described.Globals.size(), Extensions)
      // 101 is the first priority open to programs, so global objects can run kernels.
      << "[[gnu::constructor(101)]] void enter() { falx_register_module(&record); }\n"
         "[[gnu::destructor(101)]] void leave() { falx_unregister_module(&record); }\n"
         "} // namespace\n} // namespace sycl::detail::unit\n\n";
}

/// GCC names the member for a capture after the variable. It numbers those of a pack.
void writeCaptureCheck(raw_ostream &Out, const Kernel &K) {
  Out << formatv("template <typename F> constexpr bool captures_match<{0}, F> = true",
                 typeFor(K.Lookup));
  for (const Capture &Part : K.Captures)
    if (Part.Name.find('.') == std::string::npos &&
        count_if(K.Captures, [&](const Capture &Other) { return Other.Name == Part.Name; }) == 1)
      Out << formatv("\n    && __builtin_offsetof(F, __{0}) == {1}", Part.Name, Part.Offset);
  Out << ";\n";
}

void writeTables(raw_ostream &Out, const Unit &Described) {
  Out << "namespace sycl::detail {\nnamespace {\n";
  for (auto [Index, K] : enumerate(Described.Kernels))
    Out << formatv("template <> constexpr const falx_kernel_record *record_of<{0}> = "
                   "unit::kernels + {1};\n",
                   typeFor(K.Lookup), Index);
  for (const TypeName &Named : Described.Names)
    Out << formatv("template <> constexpr const char *name_of<{0}> = {1};\n", typeFor(Named.Lookup),
                   literal(Named.Name));
  if (any_of(Described.Kernels, [](const Kernel &K) { return K.IsLambda; })) {
    Out << "#ifndef __clang__\n#pragma GCC system_header\n";
    for (const Kernel &K : Described.Kernels)
      if (K.IsLambda)
        writeCaptureCheck(Out, K);
    Out << "#endif\n";
  }
  Out << "} // namespace\n} // namespace sycl::detail\n";
}

} // namespace

std::string write(const Unit &Described) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "// Falx " FALX_VERSION " made this integration header for " << literal(Described.Source)
      << "\n\n";
  for (const std::string &Declaration : Described.Declarations)
    Out << Declaration << '\n';
  if (!Described.Images.empty())
    writeModule(Out, Described);
  writeTables(Out, Described);
  return Text;
}

} // namespace falx::header
