// To index a pointer to local or private memory, LLVM 22 selects s_lshl1_add_u32 and its kin even
// if the address differs between lanes. A later pass usually turns them into vector instructions.
// But where several follow from one value, it finds it cheaper to give them the first lane's.
//
// Such chains can arise during code generation, so no change to the IR prevents them. This pass
// follows instruction selection, and gives a vector instruction to each that has a vector operand.
#include "device-compiler/amd/ShiftAndAdd.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace falx::compiler::amd {
namespace {

/// LLVM installs no header with AMD's opcodes and register classes, so they are found by name.
class Mender {
public:
  explicit Mender(MachineFunction &Code)
      : Registers(Code.getRegInfo()), Instructions(*Code.getSubtarget().getInstrInfo()),
        Classes(*Code.getSubtarget().getRegisterInfo()) {}

  /// Returns whether it replaced `Scalar`.
  bool mend(MachineInstr &Scalar) {
    StringRef Name = Instructions.getName(Scalar.getOpcode());
    unsigned Shift = 0;
    if (!Name.consume_front("S_LSHL") || !Name.consume_back("_ADD_U32") ||
        Name.getAsInteger(10, Shift) ||
        (!vectorSource(Scalar.getOperand(1)) && !vectorSource(Scalar.getOperand(2))))
      return false;
    const Register Shifted = operand(Scalar, 1), Added = operand(Scalar, 2), Sum = newVector();
    build(Scalar, "V_LSHL_ADD_U32_e64", Sum).addReg(Shifted).addImm(Shift).addReg(Added);
    build(Scalar, "COPY", Scalar.getOperand(0).getReg()).addReg(Sum);
    Scalar.eraseFromParent();
    return true;
  }

private:
  /// The vector register that `Operand` is a copy of, or null.
  const MachineOperand *vectorSource(const MachineOperand &Operand) const {
    if (!Operand.isReg() || !Operand.getReg().isVirtual())
      return nullptr;
    if (Classes.isDivergentRegClass(Registers.getRegClass(Operand.getReg())))
      return &Operand;
    const MachineInstr *Source = Registers.getVRegDef(Operand.getReg());
    return Source && Source->isCopy() && !Operand.getSubReg() ? vectorSource(Source->getOperand(1))
                                                              : nullptr;
  }

  /// A vector register with the operand's value. LLVM later folds in those that may be scalars.
  Register operand(MachineInstr &Scalar, unsigned Index) {
    const MachineOperand *Vector = vectorSource(Scalar.getOperand(Index));
    const MachineOperand &Source = Vector ? *Vector : Scalar.getOperand(Index);
    const Register Result = newVector();
    if (Source.isReg()) {
      Registers.clearKillFlags(Source.getReg());
      build(Scalar, "COPY", Result).addReg(Source.getReg(), {}, Source.getSubReg());
    } else {
      build(Scalar, "V_MOV_B32_e32", Result).add(Source);
    }
    return Result;
  }

  Register newVector() {
    return Registers.createVirtualRegister(*find_if(Classes.regclasses(), [&](const auto *Each) {
      return StringRef(Classes.getRegClassName(Each)) == "VGPR_32";
    }));
  }

  MachineInstrBuilder build(MachineInstr &Before, StringRef Name, Register Result) {
    const auto [Known, IsNew] = Opcodes.try_emplace(Name, 0);
    while (IsNew && Instructions.getName(Known->second) != Name)
      ++Known->second;
    return BuildMI(*Before.getParent(), Before, Before.getDebugLoc(),
                   Instructions.get(Known->second), Result);
  }

  MachineRegisterInfo &Registers;
  const TargetInstrInfo &Instructions;
  const TargetRegisterInfo &Classes;
  StringMap<unsigned> Opcodes;
};

struct MendingPass final : MachineFunctionPass {
  static inline char ID = 0;

  MendingPass() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Falx: mend shift and add"; }

  bool runOnMachineFunction(MachineFunction &Code) override {
    Mender Each(Code);
    bool Changed = false;
    // In this order, an operand is mended before its users.
    for (MachineBasicBlock *Block : ReversePostOrderTraversal<MachineFunction *>(&Code))
      for (MachineInstr &I : make_early_inc_range(*Block))
        Changed |= Each.mend(I);
    return Changed;
  }
};

} // namespace

void mendShiftAndAdd() {
  static const RegisterTargetPassConfigCallback Registered(
      [](TargetMachine &Machine, PassManagerBase &, TargetPassConfig *Pipeline) {
        if (!Machine.getTargetTriple().isAMDGCN())
          return;
        const PassInfo *Selection =
            PassRegistry::getPassRegistry()->getPassInfo(StringRef("amdgpu-isel"));
        Pipeline->insertPass(Selection->getTypeInfo(), IdentifyingPassPtr(new MendingPass));
      });
}

} // namespace falx::compiler::amd
