#include "tools/falx-inspect/Report.h"

#include "format/Matrix.h"
#include "tools/falx-inspect/Occupancy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace falx::inspect {
namespace {

/// A path need not be UTF-8, and JSON must be.
std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

Error addAmdFields(json::Object &Fields, const Code &Compiled, StringRef Symbol,
                   const Questions &Asked) {
  Expected<Registers> Used = readRegisters(Compiled.Holder->view(), Symbol);
  if (!Used)
    return Used.takeError();
  auto Gpu = processorOf(Compiled);
  if (!Gpu)
    return Gpu.takeError();
  Fields["vgprs"] = Used->Vector;
  Fields["agprs"] = Used->Accumulation;
  Fields["sgprs"] = Used->Scalar;
  Fields["vgpr_spills"] = Used->VectorSpills;
  Fields["sgpr_spills"] = Used->ScalarSpills;

  const unsigned GroupSize =
      Used->FixesGroupSize ? Used->MaxGroupSize : std::min(Used->MaxGroupSize, Asked.GroupSize);
  const Occupancy Allowed =
      occupancy(**Gpu, *Used, GroupSize, Compiled.Facts.StaticLocalBytes + Asked.AccessorBytes);
  Fields["occupancy"] =
      json::Object{{"waves", Allowed.Waves},
                   {"max_waves", Allowed.MaxWaves},
                   {"group_size", GroupSize},
                   {"limit", Allowed.Limit.empty() ? json::Value(nullptr) : Allowed.Limit}};
  return Error::success();
}

/// How the kernel multiplies matrices, or null if it does not.
json::Value matrixMethod(const format::KernelFacts &Facts) {
  const bool InSoftware = Facts.Flags & format::MultipliesInSoftware;
  if (Facts.Flags & format::MultipliesInHardware)
    return InSoftware ? "matrix instructions and plain arithmetic" : "matrix instructions";
  return InSoftware ? json::Value("plain arithmetic") : nullptr;
}

Expected<json::Value> describe(const Code &Compiled, StringRef Symbol, const Questions &Asked) {
  const ImageView &Holder = Compiled.Holder->view();
  json::Object Fields{{"triple", text(Holder.Triple)},
                      {"arch", text(Holder.Arch)},
                      {"embedded", Compiled.IsEmbedded},
                      {"sub_group_size", Compiled.Facts.SubGroupSize},
                      {"local_bytes", Compiled.Facts.StaticLocalBytes},
                      {"scratch_bytes", Compiled.Facts.PrivateBytes},
                      {"joint_matrix_mad", matrixMethod(Compiled.Facts)}};
  if (Holder.Triple == format::AmdTriple)
    if (Error Problem = addAmdFields(Fields, Compiled, Symbol, Asked))
      return Problem;
  if (Holder.Triple != format::NvidiaTriple)
    if (Error Problem = codeBytes(Holder, Symbol).moveInto(Fields["code_bytes"]))
      return Problem;
  if (Asked.Disassemble) {
    Expected<std::string> Listing = disassemble(Compiled, Symbol);
    if (!Listing)
      return Listing.takeError();
    Fields["disassembly"] = text(*Listing);
  }
  return Fields;
}

void printRow(raw_ostream &Out, ArrayRef<std::string> Cells) {
  constexpr unsigned Widths[] = {11, 7, 7, 8, 7, 9, 8};
  std::string Row = formatv("  {0,-16}", Cells.front());
  for (const auto &[Cell, Width] : zip(Cells.drop_front(), Widths))
    raw_string_ostream(Row) << right_justify(Cell, Width);
  Out << StringRef(Row + "  " + Cells.back()).rtrim() << '\n';
}

void printTarget(raw_ostream &Out, const json::Object &Fields) {
  const auto Cell = [&](StringRef Key) {
    const std::optional<int64_t> Number = Fields.getInteger(Key);
    return Number ? itostr(*Number) : "-";
  };
  std::string Spills = "-", Waves;
  if (const json::Object *Allowed = Fields.getObject("occupancy")) {
    Spills = itostr(*Fields.getInteger("vgpr_spills") + *Fields.getInteger("sgpr_spills"));
    Waves = formatv("{}/{} in groups of {}", *Allowed->get("waves"), *Allowed->get("max_waves"),
                    *Allowed->get("group_size"));
    if (const std::optional<StringRef> Limit = Allowed->getString("limit"))
      Waves += ", limited by " + Limit->str();
  }
  printRow(Out, {Fields.getString("arch")->str() + (*Fields.getBoolean("embedded") ? "" : " (JIT)"),
                 Cell("sub_group_size"), Cell("vgprs"), Cell("sgprs"), Spills, Cell("local_bytes"),
                 Cell("scratch_bytes"), Cell("code_bytes"), Waves});
  if (const std::optional<StringRef> Method = Fields.getString("joint_matrix_mad"))
    Out << "    joint_matrix_mad uses " << *Method << '\n';
}

void printKernel(raw_ostream &Out, const json::Object &Fields) {
  Out << Fields.getString("name") << '\n';
  if (const std::optional<StringRef> File = Fields.getString("file"))
    Out << "  at " << *File << ':' << Fields.getInteger("line") << '\n';
  const json::Array &Targets = *Fields.getArray("targets");
  if (Targets.empty())
    Out << "  has only kernel IR, which the JIT compiles\n";
  else
    printRow(Out, {"target", "sub-group", "VGPRs", "SGPRs", "spills", "local", "scratch", "code",
                   "waves a SIMD"});
  for (const json::Value &Target : Targets)
    printTarget(Out, *Target.getAsObject());
  for (const json::Value &Problem : *Fields.getArray("problems"))
    Out << "  " << Problem.getAsString() << '\n';
  for (const json::Value &Target : Targets)
    if (const std::optional<StringRef> Listing = Target.getAsObject()->getString("disassembly"))
      Out << "\n; " << Target.getAsObject()->getString("arch") << '\n' << *Listing;
}

} // namespace

Expected<json::Array> describe(ArrayRef<Kernel> Kernels, const Questions &Asked) {
  json::Array Described;
  for (const Kernel &K : Kernels) {
    json::Array Targets;
    for (const Code &Compiled : K.Targets) {
      const StringRef Entry = findEntrySymbol(Compiled.Holder->view().Symbols, K.Symbol);
      Expected<json::Value> Fields = describe(Compiled, Entry, Asked);
      if (!Fields)
        return Fields.takeError();
      Targets.push_back(std::move(*Fields));
    }
    json::Object Fields{{"name", text(K.Name)},
                        {"symbol", text(K.Symbol)},
                        {"targets", std::move(Targets)},
                        {"problems", json::Array(map_range(K.Problems, text))}};
    const auto [File, Digits] = StringRef(K.Location).rsplit(':');
    if (unsigned Line = 0; to_integer(Digits, Line)) {
      Fields["file"] = text(File);
      Fields["line"] = Line;
    }
    Described.push_back(std::move(Fields));
  }
  return Described;
}

void printTables(raw_ostream &Out, const json::Array &Kernels) {
  interleave(
      Kernels, Out, [&](const json::Value &Each) { printKernel(Out, *Each.getAsObject()); }, "\n");
}

} // namespace falx::inspect
