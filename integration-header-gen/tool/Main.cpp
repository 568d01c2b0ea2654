// falx-integration-header: a unit's description as JSON in, its integration header out.
// The keys are the members of Description.h, in snake case.
#include "integration-header-gen/Header.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static bool fromJSON(const json::Value &Given, falx_slot_record &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  if (!Object || !Object.map("kind", Out.kind) || !Object.map("offset", Out.offset))
    return false;
  if (Out.kind > FALX_SLOT_SCRATCH)
    Where.field("kind").report("expected a falx_slot_kind, 0 to 2");
  return Out.kind <= FALX_SLOT_SCRATCH;
}

namespace falx::header {

static bool fromJSON(const json::Value &Given, Capture &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  return Object && Object.map("name", Out.Name) && Object.map("type", Out.Type) &&
         Object.map("offset", Out.Offset) && Object.map("size", Out.Size);
}

static bool fromJSON(const json::Value &Given, Key &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  return Object && Object.mapOptional("mangled", Out.Mangled) &&
         Object.mapOptional("spelling", Out.Spelling);
}

static bool fromJSON(const json::Value &Given, Kernel &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  unsigned Kind = 0;
  std::vector<unsigned> GroupSize;
  if (!Object || !Object.map("name", Out.Name) || !Object.map("lookup", Out.Lookup) ||
      !Object.map("kind", Kind) || !Object.map("argument_size", Out.ArgumentSize) ||
      !Object.mapOptional("location", Out.Location) ||
      !Object.mapOptional("dimensions", Out.Dimensions) ||
      !Object.mapOptional("is_file_local", Out.IsFileLocal) ||
      !Object.mapOptional("sub_group_size", Out.SubGroupSize) ||
      !Object.mapOptional("group_size", GroupSize) || !Object.mapOptional("aspects", Out.Aspects) ||
      !Object.mapOptional("aspects_from_64", Out.AspectsFrom64) ||
      !Object.mapOptional("body_hash", Out.BodyHash) || !Object.mapOptional("slots", Out.Slots) ||
      !Object.mapOptional("is_lambda", Out.IsLambda) ||
      !Object.mapOptional("captures", Out.Captures))
    return false;
  if (Kind > FALX_KERNEL_HIERARCHICAL || GroupSize.size() > Out.GroupSize.size()) {
    Where.report("expected a kind from 0 to 3, and at most three group sizes");
    return false;
  }
  Out.Kind = falx_kernel_kind(Kind);
  copy(GroupSize, Out.GroupSize.begin());
  return true;
}

static bool fromJSON(const json::Value &Given, TypeName &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  return Object && Object.map("lookup", Out.Lookup) && Object.map("name", Out.Name);
}

static bool fromJSON(const json::Value &Given, Image &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  return Object && Object.map("label", Out.Label) && Object.map("bytes", Out.Bytes) &&
         Object.mapOptional("first_kernel", Out.FirstKernel) &&
         Object.map("kernel_count", Out.KernelCount);
}

static bool fromJSON(const json::Value &Given, Unit &Out, json::Path Where) {
  json::ObjectMapper Object(Given, Where);
  return Object && Object.map("source", Out.Source) && Object.map("images", Out.Images) &&
         Object.mapOptional("declarations", Out.Declarations) &&
         Object.mapOptional("kernels", Out.Kernels) && Object.mapOptional("names", Out.Names) &&
         Object.mapOptional("exports", Out.Exports) && Object.mapOptional("imports", Out.Imports);
}

} // namespace falx::header

int main(int Count, char **Arguments) {
  cl::opt<std::string> Input(cl::Positional, cl::desc("<description.json>"), cl::init("-"));
  cl::ParseCommandLineOptions(Count, Arguments, "Writes a Falx integration header\n");

  const ExitOnError Check("falx-integration-header: " + Input + ": ");
  const auto Text = Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Input)));
  outs() << falx::header::write(Check(json::parse<falx::header::Unit>(Text->getBuffer(), "unit")));
}
