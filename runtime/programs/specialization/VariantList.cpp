#include "runtime/programs/specialization/VariantList.h"

#include "runtime/programs/specialization/KernelVariants.h"
#include "runtime/support/Text.h"

#include <algorithm>

namespace falx {

VariantList::VariantList(const DiskCache &Disk, const KernelCode &General) : Disk(Disk) {
  Key.add(General.Checksum).add(General.Identity->Traits.Symbol);
  const std::string Text = Disk.findNote(Key);
  for (const std::string_view Line : splitList(Text, '\n'))
    if (Assumptions Assumed = parseAssumptions(Line); !Assumed.empty() && !isFull())
      Entries.push_back(std::move(Assumed));
}

bool VariantList::isFull() const { return Entries.size() == KernelVariants::MostKept; }

void VariantList::add(const Assumptions &Assumed) {
  if (Assumed.empty() || std::ranges::count(Entries, Assumed) != 0)
    return;
  if (isFull())
    Entries.erase(Entries.begin());
  Entries.push_back(Assumed);
  std::string Text;
  for (const Assumptions &Each : Entries)
    Text += spell(Each) + '\n';
  Disk.storeNote(Key, Text);
}

} // namespace falx
