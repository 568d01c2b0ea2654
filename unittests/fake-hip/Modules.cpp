// Code objects, and launches checked against their metadata.
#include "unittests/fake-hip/Machine.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"

#include <algorithm>
#include <cstring>

namespace fake_hip {
namespace {

using llvm::msgpack::MapDocNode;

/// What other users of HIP hold to. Its own limit is not documented.
constexpr std::uint64_t MaxParameterBytes = 4000;

/// HIP is given no length, and trusts the header. Empty if there is no code object.
llvm::StringRef metadataOf(const void *Image) {
  using namespace llvm::ELF;
  const auto *Header = static_cast<const Elf64_Ehdr *>(Image);
  if (std::strncmp(static_cast<const char *>(Image), ElfMagic, 4) != 0)
    return {};
  require(Header->e_machine == EM_AMDGPU && Header->e_type == ET_DYN, "it is no AMD code object");
  const auto File = cantFail(llvm::object::ELF64LEFile::create(
      {static_cast<const char *>(Image), Header->e_shoff + Header->e_shnum * sizeof(Elf64_Shdr)}));
  llvm::StringRef Found;
  llvm::Error Problem = llvm::Error::success();
  for (const auto &Segment : cantFail(File.program_headers()))
    if (Segment.p_type == PT_NOTE)
      for (const auto &Note : File.notes(Segment, Problem))
        if (Note.getType() == NT_AMDGPU_METADATA)
          Found = Note.getDescAsStringRef(4);
  cantFail(std::move(Problem));
  return Found;
}

/// HIP 5.2 loads code objects up to version 4, and 6.3 up to version 6.
bool isTooNew(const void *Image) {
  using namespace llvm::ELF;
  return static_cast<const Elf64_Ehdr *>(Image)->e_ident[EI_ABIVERSION] >
         (Version < 6'00'00000 ? ELFABIVERSION_AMDGPU_HSA_V4 : ELFABIVERSION_AMDGPU_HSA_V6);
}

/// The processors must be the same. A feature that the code leaves out matches either mode.
bool runsOn(llvm::StringRef Code, llvm::StringRef Device) {
  llvm::SmallVector<llvm::StringRef> Needed, Offered;
  Code.rsplit("--").second.split(Needed, ':');
  Device.split(Offered, ':');
  return all_of(Needed, [&](llvm::StringRef Each) { return is_contained(Offered, Each); });
}

Function readFunction(MapDocNode &Kernel, int Device) {
  Function Read;
  Read.Name = Kernel[".name"].getString();
  Read.Device = Device;
  Read.ParameterBytes = Kernel[".kernarg_segment_size"].getUInt();
  Read.MaxThreads = Kernel[".max_flat_workgroup_size"].getUInt();
  Read.StaticLocalBytes = Kernel[".group_segment_fixed_size"].getUInt();
  for (auto &Size : Kernel[".reqd_workgroup_size"].getArray(/*Convert=*/true))
    Read.RequiredThreads.push_back(Size.getUInt());
  for (auto &Each : Kernel[".args"].getArray(/*Convert=*/true)) {
    MapDocNode &Parameter = Each.getMap();
    const llvm::StringRef Kind = Parameter[".value_kind"].getString();
    require(Kind != "hidden_hostcall_buffer", "without PCIe atomics such a kernel is refused");
    if (!Kind.starts_with("hidden_"))
      Read.Parameters.push_back({Parameter[".offset"].getUInt(), Parameter[".size"].getUInt()});
  }
  return Read;
}

const Function &liveFunction(const Machine &M, const void *Handle) {
  for (const auto &[Key, Loaded] : M.Modules.all())
    for (const Function &Each : Loaded->Functions)
      if (&Each == Handle)
        return Each;
  throw std::logic_error("the function is in no loaded module");
}

void checkShape(const Dispatch &Work, const Function &Kernel) {
  std::uint64_t Threads = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const std::uint64_t Items = std::uint64_t{Work.Blocks[Axis]} * Work.Threads[Axis];
    require(Items != 0, "a size is zero");
    require(Items >> 32 == 0, "an axis has 2^32 work-items or more");
    require(Work.Blocks[Axis] <= (Axis == 0 ? INT32_MAX : 65536), "an axis has too many groups");
    Threads *= Work.Threads[Axis];
  }
  require(Threads <= Kernel.MaxThreads, "the group is larger than the kernel was compiled for");
  require(Kernel.RequiredThreads.empty() ||
              std::ranges::equal(Kernel.RequiredThreads, Work.Threads),
          "the group has not the size that the kernel requires");
  require(Kernel.StaticLocalBytes + Work.DynamicLocalBytes <= LocalMemoryBytes,
          "static and dynamic local memory together are too large");
}

std::vector<std::byte> pack(const Function &Kernel, void **Parameters, void **Extra) {
  require(Kernel.ParameterBytes <= MaxParameterBytes, "the parameters are too large");
  require(!Parameters != !Extra, "exactly one of kernelParams and extra must be given");
  std::vector<std::byte> Packed(Kernel.ParameterBytes);
  if (Parameters) {
    for (const auto &[Offset, Bytes] : Kernel.Parameters)
      std::memcpy(&Packed[Offset], *Parameters++, Bytes);
    return Packed;
  }
  const auto Key = [&](int Index) { return reinterpret_cast<std::uintptr_t>(Extra[Index]); };
  require(Key(0) == 1 && Key(2) == 2 && Key(4) == 3, "extra must be POINTER, SIZE and END");
  const std::size_t Bytes = *static_cast<std::size_t *>(Extra[3]);
  for (const Function::Parameter &Each : Kernel.Parameters)
    require(Each.Offset + Each.Bytes <= Bytes, "the buffer is shorter than the parameters");
  std::memcpy(Packed.data(), Extra[1], std::min(Bytes, Packed.size()));
  return Packed;
}

/// By threads and local memory alone.
int blocksPerUnit(const Function &Kernel, std::size_t Threads, std::size_t DynamicLocalBytes) {
  const std::size_t Local = std::max<std::size_t>(Kernel.StaticLocalBytes + DynamicLocalBytes, 1);
  return std::min<std::size_t>(2048 / Threads, LocalMemoryBytes / Local);
}

Code launch(Machine &M, void *Handle, std::array<std::uint32_t, 3> Blocks,
            std::array<std::uint32_t, 3> Threads, unsigned LocalBytes, void *Stream,
            void **Parameters, void **Extra) {
  const Function &Kernel = liveFunction(M, Handle);
  require(Kernel.Device == M.currentDevice(), "the function is not on the current device");
  require(Kernel.Device == M.Streams[Stream]->Device, "the stream is on another device");
  const Dispatch Work{Kernel.Name, Kernel.Device, Blocks,
                      Threads,     LocalBytes,    pack(Kernel, Parameters, Extra)};
  checkShape(Work, Kernel);
  M.add(*M.Streams[Stream], {[&M, Handle, Work] {
    liveFunction(M, Handle);
    M.Skew += M.Chosen.KernelTime.value_or(std::chrono::nanoseconds(0));
    if (M.Chosen.Run)
      M.Chosen.Run(Work);
  }});
  return Success;
}

} // namespace

HIP_API int hipModuleLoadData(void **Out, const void *Image) {
  return serve(__func__, [&](Machine &M) {
    Module Loaded{M.useCurrentDevice(), {}};
    if (M.Chosen.CodeObjectFor)
      Image = M.Chosen.CodeObjectFor(static_cast<const char *>(Image));
    llvm::msgpack::Document Metadata;
    const llvm::StringRef Bytes = metadataOf(Image);
    if (Bytes.empty() || !Metadata.readFromBlob(Bytes, /*Multi=*/false))
      return InvalidImage;
    if (isTooNew(Image))
      return SharedObjectInitFailed;
    MapDocNode &Root = Metadata.getRoot().getMap();
    if (!runsOn(Root["amdhsa.target"].getString(), M.gpu(Loaded.Device).Target))
      return NoBinaryForGpu;
    for (auto &Kernel : Root["amdhsa.kernels"].getArray())
      Loaded.Functions.push_back(readFunction(Kernel.getMap(), Loaded.Device));
    return answer(Out, M.Modules.add(std::move(Loaded)));
  });
}

HIP_API int hipModuleUnload(void *Handle) {
  const auto Unload = [&](Machine &M) {
    M.Modules.remove(Handle);
    return Success;
  };
  return serve(__func__, Unload, Effect::Releases);
}

HIP_API int hipModuleGetFunction(void **Out, void *Handle, const char *Name) {
  return serve(__func__, [&](Machine &M) {
    Module &Loaded = *M.Modules[Handle];
    require(Loaded.Device == M.currentDevice(), "another device is current, which is fatal");
    const auto Found = std::ranges::find(Loaded.Functions, Name, &Function::Name);
    return Found == Loaded.Functions.end() ? NotFound : answer(Out, &*Found);
  });
}

HIP_API int hipFuncGetAttribute(int *Out, int Attribute, void *Handle) {
  return serve(__func__, [&](Machine &M) {
    require(Attribute == 0, "the fake knows only the most threads of a block");
    return answer(Out, liveFunction(M, Handle).MaxThreads);
  });
}

HIP_API int hipModuleLaunchKernel(void *Handle, unsigned BlocksX, unsigned BlocksY,
                                  unsigned BlocksZ, unsigned ThreadsX, unsigned ThreadsY,
                                  unsigned ThreadsZ, unsigned LocalBytes, void *Stream,
                                  void **Parameters, void **Extra) {
  return serve(__func__, [&](Machine &M) {
    return launch(M, Handle, {BlocksX, BlocksY, BlocksZ}, {ThreadsX, ThreadsY, ThreadsZ},
                  LocalBytes, Stream, Parameters, Extra);
  });
}

HIP_API int hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *Out, void *Handle, int Threads,
                                                               std::size_t LocalBytes) {
  return serve(__func__, [&](Machine &M) {
    require(Threads > 0, "a block has no threads");
    return answer(Out, blocksPerUnit(liveFunction(M, Handle), Threads, LocalBytes));
  });
}

HIP_API int hipModuleLaunchCooperativeKernel(void *Handle, unsigned BlocksX, unsigned BlocksY,
                                             unsigned BlocksZ, unsigned ThreadsX, unsigned ThreadsY,
                                             unsigned ThreadsZ, unsigned LocalBytes, void *Stream,
                                             void **Parameters) {
  return serve(__func__, [&](Machine &M) {
    require(M.gpu(M.currentDevice()).HasCooperativeLaunch, "the GPU has no cooperative launch");
    const unsigned Threads = ThreadsX * ThreadsY * ThreadsZ;
    require(int(BlocksX * BlocksY * BlocksZ) <=
                ComputeUnits * blocksPerUnit(liveFunction(M, Handle), Threads, LocalBytes),
            "the blocks cannot all be resident");
    return launch(M, Handle, {BlocksX, BlocksY, BlocksZ}, {ThreadsX, ThreadsY, ThreadsZ},
                  LocalBytes, Stream, Parameters, nullptr);
  });
}

} // namespace fake_hip
