#include "clang-plugin/describe/Describe.h"

#include "clang-plugin/check/CallGraph.h"
#include "clang-plugin/check/Captures.h"
#include "clang-plugin/describe/Layout.h"
#include "clang-plugin/language/Attributes.h"
#include "clang-plugin/passes/DeviceBuild.h"
#include "format/Image.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace falx::plugin {
namespace {

std::string withSuffix(const std::string &Name, std::uint64_t Hash) {
  return Name + std::string(format::NameSuffix) + llvm::utohexstr(Hash);
}

bool isFileLocal(QualType Type) { return !isExternallyVisible(Type->getLinkage()); }

/// Reads what the kernel's properties, or else the attributes of its call operator, require.
void readRequirements(const KernelDecl &Kernel, const FunctionDecl &Operator, header::Kernel &Out) {
  const auto Required = [&](StringRef Name) {
    const auto Property = Kernel.Properties.find(Name);
    return Property == Kernel.Properties.end() ? kernelAttribute(Operator, Name) : Property->second;
  };
  const auto Reject = [&](const Twine &Text) {
    error(Operator.getASTContext().getDiagnostics(), Operator.getLocation(), Text);
  };
  if (const auto Sizes = Required("reqd_work_group_size")) {
    // Programs for OpenCL pad the sizes to three with leading ones.
    ArrayRef<std::int64_t> Used = *Sizes;
    while (Used.size() > Out.Dimensions && Used.front() == 1)
      Used = Used.drop_front();
    if (Used.size() != Out.Dimensions ||
        llvm::any_of(Used, [](std::int64_t Size) { return Size < 1; }))
      return Reject("'reqd_work_group_size' takes one positive size for each of the kernel's " +
                    Twine(Out.Dimensions) + " dimensions");
    Out.GroupSize = {1, 1, 1};
    // No device has either size, so launching the kernel throws, as SYCL requires.
    llvm::transform(llvm::reverse(Used), Out.GroupSize.begin(),
                    [](std::int64_t Size) { return std::min<std::int64_t>(Size, UINT32_MAX); });
  }
  if (const auto Size = Required("reqd_sub_group_size")) {
    if (Size->size() != 1 || Size->front() < 1)
      return Reject("'reqd_sub_group_size' takes one positive size, such as 32 or 64");
    Out.SubGroupSize = std::min<std::int64_t>(Size->front(), UINT8_MAX);
  }
  // use_root_sync adds to the property, and must not hide the attribute.
  auto Aspects = Kernel.Properties.lookup("device_has");
  if (const auto Listed = kernelAttribute(Operator, "device_has"))
    Aspects.append(*Listed);
  for (const std::uint64_t Aspect : Aspects) {
    if (Aspect < 64)
      Out.Aspects |= std::uint64_t(1) << Aspect;
    else
      Out.AspectsFrom64.push_back(std::min<std::uint64_t>(Aspect, UINT32_MAX));
  }
}

class Describer {
public:
  Describer(Sema &Semantics, CallGraph &Calls, TypeFeatures &Features, const Options &Given,
            DevicePass &Pass)
      : Semantics(Semantics), Context(Semantics.Context), Calls(Calls), Features(Features),
        Given(Given), Pass(Pass), Out(Pass.Described) {
    if (Pass.Leader)
      for (const header::Kernel &Each : Pass.Leader->Described.Kernels)
        LeadersKernels[Each.Lookup.Mangled] = &Each;
    for (const FunctionDecl *Entry : instantiationsOf(Context, "kernel_entry"))
      Entries[{typeArgument(*Entry, 0), typeArgument(*Entry, 1)}] = Entry;
  }

  /// The runtime finds kernel ids and specialization constants by name alone.
  void addNames(std::uint64_t FileHash) {
    for (const FunctionDecl *Asker : instantiationsOf(Context, "stable_name")) {
      const QualType Type = typeArgument(*Asker, 0);
      const std::string Mangled = stableName(Context, Type);
      if (isFileLocal(Type) && Renamed.try_emplace(Mangled, withSuffix(Mangled, FileHash)).second)
        Out.Names.push_back({{Mangled, {}}, Renamed[Mangled]});
    }
  }

  void addKernel(const KernelDecl &Kernel) {
    header::Kernel &Described = Out.Kernels.emplace_back();
    const PresumedLoc Place =
        Context.getSourceManager().getPresumedLoc(Kernel.Function->getLocation());
    Described.Location = recordedPath(Context.getLangOpts(), Place.getFilename()) +
                         (':' + llvm::utostr(Place.getLine()));
    Described.Lookup.Mangled = Kernel.Key;
    const header::Kernel *Leaders = LeadersKernels.lookup(Kernel.Key);
    Described.Name = Leaders ? Leaders->Name : chooseName(Kernel);
    Described.Kind = Kernel.Kind;
    Described.Dimensions = Kernel.Dimensions;
    Described.IsFileLocal = isFileLocal(Kernel.Name);
    // get_kernel_id finds an unnamed kernel by this hash of its function object's name.
    const std::string Function = stableName(Context, Context.getCanonicalTagType(Kernel.Function));
    Described.BodyHash =
        llvm::xxh3_64bits(Renamed.contains(Function) ? Renamed[Function] : Function);
    describeLayout(Kernel, Described);

    const unsigned Errors = Context.getDiagnostics().getNumErrors();
    if (CheckedFunctions.insert(Kernel.Function).second)
      checkCaptures(Semantics, Features, *Kernel.Function);
    // Each use of a bad capture would be an error again.
    if (Errors != Context.getDiagnostics().getNumErrors())
      return;
    const FunctionDecl &Entry = *Entries.at({Kernel.Name, Kernel.Body});
    Described.Aspects = Calls.add(Entry);
    describeSharedTypes(Kernel, Calls.usesFrom(Entry), Pass.SharedTypes);
    if (Kernel.Kind == FALX_KERNEL_ND_RANGE)
      Described.SubGroupSize = Given.SubGroupSize;
    if (const FunctionDecl *Operator = Calls.findCallOperator(Entry, *Kernel.Function))
      readRequirements(Kernel, *Operator, Described);
    if (Leaders && Leaders->GroupSize != Described.GroupSize)
      error(Context.getDiagnostics(), Kernel.Function->getLocation(),
            "a kernel must require one work-group size for all targets; keep #if out of it");
  }

private:
  std::string chooseName(const KernelDecl &Kernel) {
    const std::string Mangled = stableName(Context, Kernel.Name);
    if (const auto [Same, IsNew] = ByKey.try_emplace(Kernel.Key, &Kernel); !IsNew)
      reportClash(*Same->second, Kernel,
                  "two local classes of one name cannot both be kernels; rename one");
    const auto [Same, IsNew] = ByName.try_emplace(Mangled, &Kernel);
    if (IsNew)
      return Renamed.contains(Mangled) ? Renamed[Mangled] : Mangled;
    const KernelDecl &Earlier = *Same->second;
    if (Earlier.Name == Kernel.Name && Earlier.Function != Kernel.Function)
      reportClash(Earlier, Kernel,
                  "the name " + quoted(Context, Kernel.Name) +
                      " is given to two different kernels; rename one, or leave both unnamed");
    // One function object is launched in two ways, or two local classes share a mangled name.
    return withSuffix(Mangled, llvm::xxh3_64bits(Kernel.Key));
  }

  void reportClash(const KernelDecl &Earlier, const KernelDecl &Later, const Twine &Text) {
    error(Context.getDiagnostics(), Later.Function->getLocation(), Text);
    note(Context.getDiagnostics(), Earlier.Function->getLocation(), "the other kernel is here");
  }

  Sema &Semantics;
  ASTContext &Context;
  CallGraph &Calls;
  TypeFeatures &Features;
  const Options &Given;
  DevicePass &Pass;
  header::Unit &Out;
  llvm::StringMap<const header::Kernel *> LeadersKernels;
  llvm::DenseMap<std::pair<QualType, QualType>, const FunctionDecl *> Entries;
  llvm::StringMap<std::string> Renamed;
  llvm::StringMap<const KernelDecl *> ByName, ByKey;
  llvm::DenseSet<const CXXRecordDecl *> CheckedFunctions;
};

} // namespace

void describeKernels(Sema &Semantics, ArrayRef<KernelDecl> Kernels, CallGraph &Calls,
                     TypeFeatures &Features, const DeviceBuild &Build, DevicePass &Pass) {
  Describer Writer(Semantics, Calls, Features, Build.options(), Pass);
  Writer.addNames(Build.fileHash());
  for (const KernelDecl &Kernel : Kernels)
    Writer.addKernel(Kernel);
}

} // namespace falx::plugin
