#include "clang-plugin/describe/Layout.h"

#include "clang-plugin/passes/DevicePass.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace falx::plugin {
namespace {

/// Calls `Visit(Field, Type, Offset)` for each base, with a null field, and then for each field.
void forEachPart(const CXXRecordDecl &Class,
                 llvm::function_ref<void(const FieldDecl *, QualType, uint64_t)> Visit) {
  const ASTContext &Context = Class.getASTContext();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (!Base.isVirtual())
      Visit(nullptr, Base.getType(),
            Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity());
  for (const FieldDecl *Field : Class.fields())
    Visit(Field, Field->getType(), Layout.getFieldOffset(Field->getFieldIndex()) / CHAR_BIT);
}

std::optional<falx_slot_kind> slotKind(const CXXRecordDecl &Class) {
  return llvm::StringSwitch<std::optional<falx_slot_kind>>(Class.getName())
      .Case("falx_accessor_slot", FALX_SLOT_ACCESSOR)
      .Case("falx_local_slot", FALX_SLOT_LOCAL_ACCESSOR)
      .Case("falx_scratch_slot", FALX_SLOT_SCRATCH)
      .Default(std::nullopt);
}

class LayoutReader {
public:
  LayoutReader(const KernelDecl &Kernel, header::Kernel &Out)
      : Kernel(Kernel), Context(Kernel.Function->getASTContext()), Out(Out) {}

  void addSlots(QualType Type, uint64_t Offset) {
    if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
      return addSlotsOfArray(*Array, Offset);
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class)
      return;
    if (const auto Kind = slotKind(*Class))
      return Out.Slots.push_back({*Kind, uint32_t(Offset)});
    const size_t Before = Out.Slots.size();
    forEachPart(*Class, [&](auto *, QualType Part, uint64_t At) { addSlots(Part, Offset + At); });
    if (Class->isUnion() && Out.Slots.size() != Before) {
      Out.Slots.resize(Before);
      error(Context.getDiagnostics(), Kernel.Function->getLocation(),
            "a kernel cannot capture an accessor inside a union, an optional or a variant; "
            "capture the accessor itself, default-constructed if it is not needed");
    }
  }

  /// Goes into the user's own classes, whose members an #if may change.
  void addCaptures(const CXXRecordDecl &Class, const std::string &Prefix, uint64_t Offset) {
    forEachPart(Class, [&](const FieldDecl *Field, QualType Type, uint64_t At) {
      const CXXRecordDecl *Inner = Context.getBaseElementType(Type)->getAsCXXRecordDecl();
      if (!Field)
        return addCaptures(*Inner, Prefix, Offset + At);
      const std::string Name = Prefix + sourceOf(*Field).Name;
      Out.Captures.push_back(
          {Name,
           Type.getCanonicalType().getUnqualifiedType().getAsString(Context.getPrintingPolicy()),
           Offset + At, uint64_t(Context.getTypeSizeInChars(Type).getQuantity())});
      if (Inner && !Context.getSourceManager().isInSystemHeader(Inner->getLocation()))
        addCaptures(*Inner, Name + '.', Offset + At);
    });
  }

private:
  void addSlotsOfArray(const ConstantArrayType &Array, uint64_t Offset) {
    const uint64_t Stride = Context.getTypeSizeInChars(Array.getElementType()).getQuantity();
    const size_t Before = Out.Slots.size();
    for (uint64_t Index = 0; Index < Array.getZExtSize(); ++Index) {
      addSlots(Array.getElementType(), Offset + Index * Stride);
      if (Out.Slots.size() == Before)
        return;
    }
  }

  const KernelDecl &Kernel;
  const ASTContext &Context;
  header::Kernel &Out;
};

std::string describe(ArrayRef<header::Capture> Captures, size_t Index, unsigned Size) {
  if (Index >= Captures.size())
    return llvm::formatv("it ends, after {0} bytes", Size);
  const header::Capture &Part = Captures[Index];
  return llvm::formatv("it has '{0}', a '{1}' of {2} bytes at offset {3}", Part.Name, Part.Type,
                       Part.Size, Part.Offset);
}

/// Returns whether they agree.
bool compare(const KernelDecl &Kernel, const header::Kernel &Device, StringRef DeviceName) {
  header::Kernel Host;
  describeLayout(Kernel, Host);
  if (Host.Captures == Device.Captures && Host.ArgumentSize == Device.ArgumentSize)
    return true;
  const size_t First = llvm::mismatch(Host.Captures, Device.Captures).first - Host.Captures.begin();
  DiagnosticsEngine &Engine = Kernel.Function->getASTContext().getDiagnostics();
  const SourceLocation Place = Kernel.Function->getLocation();
  error(Engine, Place,
        "this kernel is laid out differently on the host and on " + DeviceName +
            "; list its captures "
            "explicitly, and keep #if out of the types that it captures");
  note(Engine, Place, "on the host " + describe(Host.Captures, First, Host.ArgumentSize));
  note(Engine, Place,
       "on " + DeviceName + " " + describe(Device.Captures, First, Device.ArgumentSize));
  return false;
}

} // namespace

FieldSource sourceOf(const FieldDecl &Field) {
  const auto *Class = cast<CXXRecordDecl>(Field.getParent());
  if (!Class->isLambda())
    return {Field.getNameAsString(), Field.getLocation()};
  const LambdaCapture &Capture = *Class->getCapture(Field.getFieldIndex());
  return {Capture.capturesVariable() ? Capture.getCapturedVar()->getNameAsString() : "this",
          Capture.getLocation(), Capture.getCaptureKind() == LCK_This && Capture.isImplicit()};
}

void describeLayout(const KernelDecl &Kernel, header::Kernel &Out) {
  const TypeInfoChars Size = Kernel.Function->getASTContext().getTypeInfoInChars(Kernel.Body);
  Out.ArgumentSize = Size.Width.getQuantity();
  Out.ArgumentAlignment = Size.Align.getQuantity();
  LayoutReader Reader(Kernel, Out);
  Reader.addSlots(Kernel.Body, 0);
  // Every body starts with its function object.
  Reader.addCaptures(*Kernel.Function, "", 0);
}

void compareLayouts(ArrayRef<KernelDecl> Kernels, const DevicePass &Pass) {
  const std::string DeviceName = Pass.Gpu ? Pass.Gpu->Arch : "the device";
  llvm::StringMap<const header::Kernel *> ByKey;
  for (const header::Kernel &Described : Pass.Described.Kernels)
    ByKey[Described.Lookup.Mangled] = &Described;
  std::vector<KernelDecl> Agreed;
  for (const KernelDecl &Kernel : Kernels) {
    const header::Kernel *Device = ByKey.lookup(Kernel.Key);
    if (Device && compare(Kernel, *Device, DeviceName))
      Agreed.push_back(Kernel);
    if (!Device && !Pass.Leader)
      error(Kernel.Function->getASTContext().getDiagnostics(), Kernel.Function->getLocation(),
            "the device pass did not see this kernel; define and submit it outside any #if that "
            "tests __SYCL_DEVICE_ONLY__");
  }
  compareMacroCopies(Kernels, Pass.Copies, DeviceName);
  compareSharedTypes(Agreed, Pass.SharedTypes, DeviceName);
}

} // namespace falx::plugin
