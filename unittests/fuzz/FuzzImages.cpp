// Fuzzes the readers of images and cache files. test/lit/cache/fuzz.test runs it briefly.
#include "runtime/programs/images/Targets.h"
#include "runtime/programs/jit/DiskCache.h"
#include "unittests/support/FakeImage.h"

#include <cassert>

using namespace falx;
namespace key = format::key;

/// Does all that the runtime does to an image before it has checked the checksum.
static void inspect(std::string_view Bytes) {
  const Result<ImageView> View = ImageView::parse(Bytes);
  if (View.failed())
    return;
  assert(View->Payload.begin() >= Bytes.begin() && View->Payload.end() <= Bytes.end());
  findFacts(View->Kernels, "kernel");
  findLine(View->Globals, "kernel");
  for (const char *Arch : {"gfx90a:xnack-", "sm_90", ""})
    rankImage(*View, {std::string(View->Triple), Arch, "avx2,fma"});
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, std::size_t Size) {
  const std::string_view Input(Data, Size);
  inspect(Input);
  for (const std::string_view Triple : {format::AmdTriple, format::NvidiaTriple, format::CpuTriple})
    inspect(test::packImage({{key::Triple, std::string(Triple)},
                             {key::Arch, std::string(Input)},
                             {key::Features, std::string(Input)},
                             {key::Globals, "kernel" + std::string(Input)},
                             {key::Kernels, "kernel " + std::string(Input)}},
                            "code"));

  // The input as damage to a sound file, three bytes to a change, which must never go unnoticed.
  static const Digest Key = Digest().add("key");
  static const std::string Sound = DiskCache::encode(
      Key, **Image::verify(test::packImage({{key::Triple, std::string(format::AmdTriple)},
                                            {key::Arch, "gfx90a:xnack-"},
                                            {key::Kernels, "kernel 0 64 0 0 1\n"}},
                                           "code")));
  std::string Damaged = Sound;
  for (std::size_t I = 0; I + 3 <= Size; I += 3)
    Damaged[(std::uint8_t(Data[I]) | std::uint8_t(Data[I + 1]) << 8) % Sound.size()] = Data[I + 2];
  inspect(std::string_view(Damaged).substr(Key.text().size()));
  assert((DiskCache::decode(Key, Damaged) != nullptr) == (Damaged == Sound));
  assert(!DiskCache::decode(Key, Sound.substr(0, Size % Sound.size())));
  return 0;
}
