#include "clang-plugin/describe/SharedTypes.h"

#include "clang-plugin/describe/Layout.h"
#include "clang-plugin/passes/Findings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace falx::plugin {
namespace {

const CXXRecordDecl *definedClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  return Class && Class->isCompleteDefinition() && !Class->isInvalidDecl() &&
                 !Class->isDependentType()
             ? Class
             : nullptr;
}

/// The classes that an object leads to.
struct Reach {
  /// With each, whether it lies only in local memory.
  llvm::MapVector<const CXXRecordDecl *, bool> Classes;
  /// Whether it leads to shared memory of no class, which the kernel may cast to any.
  bool HasRawMemory = false;

  void add(QualType Type, bool IsLocal = false) {
    Type = QualType(Type->getBaseElementTypeUnsafe(), 0);
    if (Type->isPointerOrReferenceType() && !IsLocal)
      return addPointee(Type->getPointeeType());
    const CXXRecordDecl *Class = definedClass(Type);
    if (!Class)
      return;
    const auto [Entry, IsNew] = Classes.try_emplace(Class, IsLocal);
    if (!IsNew && (IsLocal || !std::exchange(Entry->second, false)))
      return;
    if (IsLocal)
      return;
    if (const QualType Element = syclElement(*Class, "accessor"); !Element.isNull())
      return addPointee(Element);
    if (const QualType Element = syclElement(*Class, "local_accessor"); !Element.isNull())
      return add(Element, /*IsLocal=*/true);
    for (const CXXBaseSpecifier &Base : Class->bases())
      add(Base.getType());
    for (const FieldDecl *Field : Class->fields())
      add(Field->getType());
  }

  void addPointee(QualType Type) {
    HasRawMemory |= !Type->getBaseElementTypeUnsafe()->isRecordType();
    add(Type);
  }
};

SharedType::Part describePart(const FieldDecl &Field) {
  const ASTContext &Context = Field.getASTContext();
  const QualType Type = Field.getType().getCanonicalType().getUnqualifiedType();
  SharedType::Part Part{sourceOf(Field).Name, Type.getAsString(Context.getPrintingPolicy()),
                        Context.getFieldOffset(&Field)};
  if (!Type->isIncompleteType())
    Part.Bits = Field.isBitField() ? Field.getBitWidthValue() : Context.getTypeSize(Type);
  Part.IsClass = Type->isRecordType();
  QualType Held = Context.getBaseElementType(Type);
  if (Held->isPointerOrReferenceType()) {
    Held = Held->getPointeeType();
    if (Held->isArithmeticType() || (Held->isRecordType() && definedClass(Held)))
      Part.PointeeBits = Context.getTypeSize(Held);
  }
  // Hosts often keep a 16-bit float in an integer.
  if (Held->isArithmeticType() && Context.getTypeSize(Held) > 16)
    Part.Numbers = Held->isFloatingType() ? 'f' : 'i';
  return Part;
}

/// Its fields come first, in order, and then its bases.
SharedType describeClass(const CXXRecordDecl &Class) {
  ASTContext &Context = Class.getASTContext();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
  SharedType Described{stableName(Context, Context.getCanonicalTagType(&Class)),
                       Class.getName().str(),
                       {},
                       std::uint64_t(Layout.getSize().getQuantity())};
  for (const FieldDecl *Field : Class.fields())
    Described.Parts.push_back(describePart(*Field));
  for (const CXXBaseSpecifier &Base : Class.bases()) {
    const CXXRecordDecl *Inner = Base.getType()->getAsCXXRecordDecl();
    if (Base.isVirtual() || Inner->isEmpty())
      continue;
    const std::string Name =
        Base.getType().getCanonicalType().getAsString(Context.getPrintingPolicy());
    Described.Parts.push_back({Name, Name,
                               std::uint64_t(Context.toBits(Layout.getBaseClassOffset(Inner))), 0,
                               0, 0, /*IsClass=*/true, /*IsUsed=*/true});
  }
  return Described;
}

/// Marks what a kernel relies on in the classes that it shares.
class UseMarker {
public:
  explicit UseMarker(const Reach &Shared) : Shared(Shared) {}

  void mark(const CXXRecordDecl *Class, Uses::Layout::Kind What, const FieldDecl *Field) {
    const auto Found = Shared.Classes.find(Class);
    if (Found == Shared.Classes.end())
      return;
    const auto [Entry, IsNew] = Marked.try_emplace(Class);
    SharedType &Described = Entry->second;
    if (IsNew)
      Described = describeClass(*Class);
    Described.IsOnlyCounted = Found->second;
    if (Field)
      Described.Parts[Field->getFieldIndex()].IsUsed = true;
    Described.IsSizeUsed |= What >= Uses::Layout::Size;
    if (What != Uses::Layout::Whole || !Copied.insert(Class).second)
      return;
    for (SharedType::Part &Each : Described.Parts)
      Each.IsUsed = true;
    for (const FieldDecl *Each : Class->fields())
      mark(definedClass(Each->getType()), What, nullptr);
    for (const CXXBaseSpecifier &Base : Class->bases())
      mark(definedClass(Base.getType()), What, nullptr);
  }

  llvm::MapVector<const CXXRecordDecl *, SharedType> Marked;

private:
  const Reach &Shared;
  llvm::DenseSet<const CXXRecordDecl *> Copied;
};

std::string describe(const SharedType::Part &Part) {
  const bool InBytes = Part.BitOffset % CHAR_BIT == 0 && Part.Bits % CHAR_BIT == 0;
  const unsigned Unit = InBytes ? CHAR_BIT : 1;
  if (Part.Name == Part.Type)
    return llvm::formatv("its base '{0}' is at offset {1}", Part.Name, Part.BitOffset / Unit);
  return llvm::formatv("it has '{0}', a '{1}' of {2} {3} at offset {4}", Part.Name, Part.Type,
                       Part.Bits / Unit, InBytes ? "bytes" : "bits", Part.BitOffset / Unit);
}

bool agree(const SharedType::Part &Host, const SharedType::Part &Device) {
  const auto Fit = [](auto One, auto Other) { return !One || !Other || One == Other; };
  if (Host.BitOffset != Device.BitOffset)
    return false;
  // A class that both members hold or point to is compared in its own right.
  if (Host.Type == Device.Type)
    return Host.IsClass || Host.Bits == Device.Bits;
  return Host.Bits == Device.Bits && Fit(Host.PointeeBits, Device.PointeeBits) &&
         Fit(Host.Numbers, Device.Numbers);
}

/// What to say of the host and of the device, if they differ in a way that matters.
std::optional<std::pair<std::string, std::string>> findDifference(const SharedType &Host,
                                                                  const SharedType &Device) {
  bool SizeMatters = Device.IsSizeUsed;
  for (const auto [Index, Part] : llvm::enumerate(Device.Parts)) {
    if (!Part.IsUsed || Device.IsOnlyCounted)
      continue;
    // Members may have no name, or share one, as the captures of a pack do.
    const auto IsNamesake = [&](const SharedType::Part &Other) { return Other.Name == Part.Name; };
    const auto Namesakes =
        llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(Host.Parts, IsNamesake)));
    const size_t Rank = llvm::count_if(ArrayRef(Device.Parts).take_front(Index), IsNamesake);
    // A device may keep the same bytes under other names.
    if (Rank >= Namesakes.size())
      SizeMatters = true;
    else if (!agree(*Namesakes[Rank], Part))
      return {{describe(*Namesakes[Rank]), describe(Part)}};
  }
  if (!SizeMatters || Host.Size == Device.Size || (Device.IsOnlyCounted && Host.Size > Device.Size))
    return std::nullopt;
  return {{llvm::formatv("it has {0} bytes", Host.Size),
           llvm::formatv("it has {0} bytes", Device.Size)}};
}

/// The host's classes that may be among `Wanted`, by mangled name.
llvm::StringMap<const CXXRecordDecl *> findClasses(ArrayRef<KernelDecl> Kernels,
                                                   ArrayRef<SharedType> Wanted) {
  ASTContext &Context = Kernels.front().Function->getASTContext();
  // This also loads them from a precompiled header.
  Reach Known;
  for (const KernelDecl &Kernel : Kernels)
    Known.add(Kernel.Body);
  for (const Type *Each : llvm::to_vector(Context.getTypes()))
    if (isa<RecordType>(Each) && Each->isCanonicalUnqualified())
      if (const CXXRecordDecl *Class = definedClass(QualType(Each, 0)))
        Known.Classes.try_emplace(Class, false);

  llvm::StringSet<> Identifiers;
  for (const SharedType &Each : Wanted)
    Identifiers.insert(Each.Identifier);
  llvm::StringMap<const CXXRecordDecl *> Found;
  for (const CXXRecordDecl *Class : Known.Classes.keys())
    if (Identifiers.contains(Class->getName()))
      Found[stableName(Context, Context.getCanonicalTagType(Class))] = Class;
  return Found;
}

} // namespace

void describeSharedTypes(const KernelDecl &Kernel, llvm::ArrayRef<const Uses *> Functions,
                         std::vector<SharedType> &Out) {
  Reach Shared;
  Shared.add(Kernel.Body);
  const bool HasRawMemory = Shared.HasRawMemory;
  for (const Uses *Function : Functions) {
    for (const QualType Type : Function->GlobalValues)
      Shared.add(Type);
    if (HasRawMemory)
      for (const QualType Type : Function->CastTargets)
        Shared.add(Type);
  }
  // compareLayouts has the function object itself.
  Shared.Classes.erase(Kernel.Function);

  UseMarker Marker(Shared);
  for (const Uses *Function : Functions)
    for (const Uses::Layout &Use : Function->Layouts)
      Marker.mark(Use.Class, Use.What, Use.Field);
  for (SharedType &Described : Marker.Marked.values()) {
    Described.Kernel = Kernel.Key;
    Out.push_back(std::move(Described));
  }
}

void compareSharedTypes(ArrayRef<KernelDecl> Kernels, ArrayRef<SharedType> OnDevice,
                        StringRef Device) {
  if (Kernels.empty() || OnDevice.empty())
    return;
  llvm::StringMap<const CXXRecordDecl *> Classes = findClasses(Kernels, OnDevice);
  for (const SharedType &Each : OnDevice) {
    const CXXRecordDecl *Class = Classes.lookup(Each.Mangled);
    const auto Difference = Class ? findDifference(describeClass(*Class), Each) : std::nullopt;
    if (!Difference)
      continue;
    const auto *Kernel =
        llvm::find_if(Kernels, [&](const KernelDecl &One) { return One.Key == Each.Kernel; });
    if (Kernel == Kernels.end())
      continue;
    const ASTContext &Context = Class->getASTContext();
    DiagnosticsEngine &Engine = Context.getDiagnostics();
    error(Engine, Kernel->Function->getLocation(),
          "this kernel uses a " + quoted(Context, Context.getCanonicalTagType(Class)) +
              ", which is laid out differently on the host and on " + Device +
              "; keep #if out of it, and out of the types of its members");
    note(Engine, Class->getLocation(), "on the host " + Difference->first);
    note(Engine, Class->getLocation(), "on " + Device + " " + Difference->second);
    // Once is enough for each class.
    Classes.erase(Each.Mangled);
  }
}

} // namespace falx::plugin
