#include "clang-plugin/targets/NvidiaMatrices.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace falx::plugin {
namespace {

/// The parts of a name such as "__imma_m16n16k16_ld_a_s8".
struct BuiltinName {
  StringRef Family, Shape, Operation, Suffix;
};

std::optional<BuiltinName> parse(StringRef Name) {
  static const Regex Pattern("^__([hibd]mma|mma|mma_bf16|mma_tf32)_(m[0-9]+n[0-9]+k[0-9]+)_"
                             "(ld_[abc]|st_c|mma|mma_and_popc|mma_xor_popc)(_([a-z0-9]+))?$");
  SmallVector<StringRef> Parts;
  if (!Name.contains("mma_") || !Pattern.match(Name, &Parts))
    return std::nullopt;
  return BuiltinName{Parts[1], Parts[2], Parts[3], Parts[5]};
}

class Definer {
public:
  explicit Definer(Function &Builtin)
      : Builtin(Builtin), Name(*parse(Builtin.getName())), Builder(Builtin.getContext()) {}

  void define() {
    Builtin.setLinkage(GlobalValue::InternalLinkage);
    Builtin.addFnAttr(Attribute::AlwaysInline);
    Builder.SetInsertPoint(newBlock());
    if (Name.Operation.starts_with("mma"))
      addProducts();
    else
      addTransfers();
    Builder.CreateIntrinsic(Intrinsic::trap, {});
    Builder.CreateUnreachable();
  }

private:
  /// The arguments are the destination, the source, the stride, and whether it is by columns.
  void addTransfers() {
    const bool IsStore = Name.Operation == "st_c";
    const StringRef Fragment = IsStore ? "d" : Name.Operation.take_back();
    const StringRef Element = Fragment == "a" || Fragment == "b" ? factorType() : sumType();
    for (const auto [Number, Layout] : enumerate(std::array{"row", "col"})) {
      Function *Transfer = findTransfer(IsStore ? "store" : "load", Fragment, Layout, Element);
      addCase(Transfer, Builder.CreateICmpEQ(argument(3), Builder.getInt32(Number)), [&] {
        if (!IsStore)
          return write(Builder.CreateCall(Transfer, {argument(1), argument(2)}));
        SmallVector<Value *> Operands{argument(0)};
        read(argument(1), Transfer->arg_size() - 2, *Transfer, Operands);
        Operands.push_back(argument(2));
        Builder.CreateCall(Transfer, Operands);
      });
    }
  }

  /// The arguments are D, A, B, C, the layouts of A and B, and perhaps whether to saturate.
  void addProducts() {
    std::string Operation = Name.Operation.str();
    llvm::replace(Operation, '_', '.');
    // Only a product of halves has a choice of types for D and C.
    const std::string Types =
        Name.Family == "hmma" ? (Name.Suffix.take_front(3) + "." + Name.Suffix.drop_front(3)).str()
                              : factorType().str();
    const unsigned InA = registersOf(findTransfer("load", "a", "row", factorType()));
    const unsigned InB = registersOf(findTransfer("load", "b", "col", factorType()));
    Value *Saturates =
        Builtin.arg_size() > 5 ? Builder.CreateIsNotNull(argument(5)) : Builder.getFalse();
    for (const auto [Number, Layouts] :
         enumerate(std::array{"row.row", "row.col", "col.row", "col.col"}))
      for (const bool Saturating : {false, true}) {
        Function *Product = find(
            formatv("{0}.{1}.{2}{3}", Operation, Layouts, Types, Saturating ? ".satfinite" : ""));
        Value *IsAsked =
            Builder.CreateAnd(Builder.CreateICmpEQ(argument(4), Builder.getInt32(Number)),
                              Builder.CreateICmpEQ(Saturates, Builder.getInt1(Saturating)));
        addCase(Product, IsAsked, [&] {
          SmallVector<Value *> Operands;
          read(argument(1), InA, *Product, Operands);
          read(argument(2), InB, *Product, Operands);
          read(argument(3), Product->arg_size() - InA - InB, *Product, Operands);
          write(Builder.CreateCall(Product, Operands));
        });
      }
  }

  /// The elements of A and B, as PTX names them.
  StringRef factorType() const {
    return StringSwitch<StringRef>(Name.Family)
        .Case("hmma", "f16")
        .Case("dmma", "f64")
        .Case("mma_bf16", "bf16")
        .Case("mma_tf32", "tf32")
        .Default(Name.Suffix);
  }

  /// The elements of C and D, where a builtin loads or stores them.
  StringRef sumType() const {
    return StringSwitch<StringRef>(Name.Family)
        .Case("hmma", Name.Suffix)
        .Cases({"imma", "bmma"}, "s32")
        .Case("dmma", "f64")
        .Default("f32");
  }

  /// Null if this shape has no such intrinsic.
  Function *find(const std::string &Rest) {
    const Intrinsic::ID Id =
        Intrinsic::lookupIntrinsicID(("llvm.nvvm.wmma." + Name.Shape + "." + Rest).str());
    if (!Id)
      return nullptr;
    const SmallVector<Type *, 1> Overload(Intrinsic::isOverloaded(Id), Builder.getPtrTy());
    return Intrinsic::getOrInsertDeclaration(Builtin.getParent(), Id, Overload);
  }

  Function *findTransfer(StringRef Direction, StringRef Fragment, StringRef Layout,
                         StringRef Element) {
    return find(formatv("{0}.{1}.{2}.stride.{3}", Direction, Fragment, Layout, Element));
  }

  static unsigned registersOf(const Function *Load) {
    return std::max(Load->getReturnType()->getNumContainedTypes(), 1U);
  }

  void addCase(const Function *Intrinsic, Value *IsAsked, function_ref<void()> AddBody) {
    if (!Intrinsic)
      return;
    BasicBlock *Body = newBlock(), *Next = newBlock();
    Builder.CreateCondBr(IsAsked, Body, Next);
    Builder.SetInsertPoint(Body);
    AddBody();
    Builder.CreateRetVoid();
    Builder.SetInsertPoint(Next);
  }

  /// Loads the next `Count` operands of `Taker` from an array.
  void read(Value *Array, unsigned Count, const Function &Taker, SmallVector<Value *> &Operands) {
    for (unsigned Index = 0; Index < Count; ++Index) {
      Type *Register = Taker.getArg(Operands.size())->getType();
      Operands.push_back(
          Builder.CreateLoad(Register, Builder.CreateConstInBoundsGEP1_32(Register, Array, Index)));
    }
  }

  /// Stores a fragment in the array that is the first argument. Its registers have one type.
  void write(Value *Fragment) { Builder.CreateAlignedStore(Fragment, argument(0), Align(4)); }

  Value *argument(unsigned Index) const { return Builtin.getArg(Index); }
  BasicBlock *newBlock() { return BasicBlock::Create(Builtin.getContext(), "", &Builtin); }

  Function &Builtin;
  const BuiltinName Name;
  IRBuilder<> Builder;
};

} // namespace

bool isMatrixBuiltin(StringRef Name) { return parse(Name).has_value(); }

void defineMatrixBuiltin(Function &Builtin) { Definer(Builtin).define(); }

} // namespace falx::plugin
