// A gang's bundles of loads and stores, which plan/Bundles.h finds.
//
// A bundle is cut into pieces of 16 bytes. Each lane loads its piece as one short vector. With n
// elements in a piece, the pieces of every nth lane are joined into one vector as wide as the gang.
// Transposing each n by n square of those then gives a vector for each member. A store is the same
// in reverse. An inactive lane uses spare memory in place of its own.
#include "device-compiler/cpu/vectorise/Widener.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using Vectors = SmallVector<Value *, 4>;

/// How a bundle lies in memory.
struct Layout {
  explicit Layout(const Bundle &Group)
      : Bytes(Group.Leader->getDataLayout().getTypeStoreSize(getLoadStoreType(Group.Leader))),
        PerPiece(BundlePieceBytes / Bytes), Count(Group.Members.size()),
        Element(Bytes == 4 ? Type::getFloatTy(Group.Leader->getContext())
                           : Type::getDoubleTy(Group.Leader->getContext())),
        Alignment(commonAlignment(getLoadStoreAlignment(Group.Leader), Bytes)) {}

  unsigned Bytes, PerPiece, Count;
  /// Members of any type are moved as this.
  Type *Element;
  Align Alignment;
};

Value *reinterpret(Builder &B, Value *Vector, Type *Element) {
  auto *From = cast<VectorType>(Vector->getType());
  if (From->isPtrOrPtrVectorTy() || Element->isPointerTy())
    Vector = B.CreateBitOrPointerCast(Vector, VectorType::get(B.getInt64Ty(), From));
  return B.CreateBitOrPointerCast(Vector, VectorType::get(Element, From));
}

/// Takes the vectors for a row of squares, whose side is their number, and transposes each square.
Vectors transposeSquares(Builder &B, Vectors Rows, unsigned Width) {
  const unsigned Side = Rows.size(), Half = Side / 2;
  for (unsigned Round = 0; Round < Log2_32(Side); ++Round) {
    Vectors Zipped;
    for (unsigned Row = 0; Row < Side; ++Row) {
      SmallVector<int, 32> Picks;
      for (unsigned At = 0; At < Width; ++At)
        Picks.push_back(At % 2 * Width + At / Side * Side + Row % 2 * Half + At % Side / 2);
      Zipped.push_back(B.CreateShuffleVector(Rows[Row / 2], Rows[Row / 2 + Half], Picks));
    }
    Rows = Zipped;
  }
  return Rows;
}

} // namespace

/// For each lane, the address of the bundle's lowest member.
SmallVector<Value *> Widener::startsOf(const Bundle &Group, Mask Active) {
  const Layout Of(Group);
  const int64_t Back = (Group.Members.begin() - find(Group.Members, Group.Leader)) * Of.Bytes;
  Value *Address = getLoadStorePointerOperand(Group.Leader);
  SmallVector<Value *> Starts;
  if (Active.isFull()) {
    for (unsigned Lane = 0; Lane < Width; ++Lane)
      Starts.push_back(B.CreatePtrAdd(lane(Address, B.getInt64(Lane)), B.getInt64(Back)));
    return Starts;
  }
  // Zeros keep denormals, which are slow, out of the inactive lanes.
  auto *Bytes = ArrayType::get(Of.Element, Of.Count);
  Value *Spare =
      isa<StoreInst>(Group.Leader)
          ? static_cast<Value *>(B.variable(Bytes))
          : new GlobalVariable(*B.GetInsertBlock()->getModule(), Bytes, /*isConstant=*/true,
                               GlobalValue::PrivateLinkage, Constant::getNullValue(Bytes));
  Value *All = blend(Active, B.CreatePtrAdd(vector(Address), B.getInt64(Back)), splat(Spare));
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    Starts.push_back(B.CreateExtractElement(All, Lane));
  return Starts;
}

void Widener::loadBundle(const Bundle &Group, Mask Active) {
  const Layout Of(Group);
  const SmallVector<Value *> Starts = startsOf(Group, Active);
  // A lane reads all its pieces before the next lane does, which may push them out of the cache.
  SmallVector<SmallVector<Vectors, 4>> Pieces(divideCeil(Of.Count, Of.PerPiece),
                                              SmallVector<Vectors, 4>(Of.PerPiece));
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    for (unsigned From = 0; From < Of.Count; From += Of.PerPiece) {
      const unsigned Length = std::min(Of.PerPiece, Of.Count - From);
      Value *Piece =
          B.CreateAlignedLoad(FixedVectorType::get(Of.Element, Length),
                              B.CreateConstGEP1_64(Of.Element, Starts[Lane], From), Of.Alignment);
      Pieces[From / Of.PerPiece][Lane % Of.PerPiece].push_back(
          B.CreateShuffleVector(Piece, createSequentialMask(0, Length, Of.PerPiece - Length)));
    }
  ArrayRef<Instruction *> Left = Group.Members;
  for (ArrayRef<Vectors> Piece : Pieces) {
    Vectors Rows;
    for (const Vectors &Row : Piece)
      Rows.push_back(Row.size() == 1 ? Row.front() : concatenateVectors(B, Row));
    for (Value *Column : transposeSquares(B, Rows, Width))
      if (!Left.empty()) {
        Instruction *Member = Left.consume_front();
        keep(*Member, reinterpret(B, Column, Member->getType()));
      }
  }
}

void Widener::storeBundle(const Bundle &Group, Mask Active) {
  const Layout Of(Group);
  Vectors Columns;
  for (Instruction *Member : Group.Members)
    Columns.push_back(reinterpret(B, vector(Member->getOperand(0)), Of.Element));

  // Whole structures that lie side by side are one run of memory.
  constexpr unsigned MaxInterleaved = 8;
  const Shape Address = Flow.shape(getLoadStorePointerOperand(Group.Leader));
  const SmallVector<Value *> Starts = startsOf(Group, Active);
  if (Active.isFull() && Address.isExact() && Address.Stride == int64_t{Of.Count} * Of.Bytes &&
      Of.Count <= MaxInterleaved) {
    Value *Run = B.CreateShuffleVector(concatenateVectors(B, Columns),
                                       createInterleaveMask(Width, Of.Count));
    B.CreateAlignedStore(Run, Starts.front(), Of.Alignment);
    return;
  }

  Columns.resize(alignTo(Of.Count, Of.PerPiece), PoisonValue::get(wide(Of.Element)));
  SmallVector<Vectors> Pieces;
  for (unsigned From = 0; From < Of.Count; From += Of.PerPiece)
    Pieces.push_back(
        transposeSquares(B, Vectors(ArrayRef(Columns).slice(From, Of.PerPiece)), Width));
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    for (unsigned From = 0; From < Of.Count; From += Of.PerPiece) {
      const auto Own = createSequentialMask(Lane - Lane % Of.PerPiece,
                                            std::min(Of.PerPiece, Of.Count - From), 0);
      Value *Piece = B.CreateShuffleVector(Pieces[From / Of.PerPiece][Lane % Of.PerPiece], Own);
      B.CreateAlignedStore(Piece, B.CreateConstGEP1_64(Of.Element, Starts[Lane], From),
                           Of.Alignment);
    }
}

} // namespace falx::compiler::cpu
