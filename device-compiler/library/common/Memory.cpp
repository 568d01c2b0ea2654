// The C library's memory and string functions, for the calls that Clang does not expand itself.
#include <cstddef>

using Byte = unsigned char;

extern "C" {

void *memcpy(void *To, const void *From, std::size_t Size) {
  return __builtin_memcpy(To, From, Size);
}

void *memmove(void *To, const void *From, std::size_t Size) {
  return __builtin_memmove(To, From, Size);
}

void *memset(void *To, int Value, std::size_t Size) { return __builtin_memset(To, Value, Size); }

int memcmp(const void *Left, const void *Right, std::size_t Size) {
  const auto *A = static_cast<const Byte *>(Left), *B = static_cast<const Byte *>(Right);
  for (std::size_t I = 0; I < Size; ++I)
    if (A[I] != B[I])
      return A[I] - B[I];
  return 0;
}

int bcmp(const void *Left, const void *Right, std::size_t Size) {
  return memcmp(Left, Right, Size);
}

void *memchr(const void *Start, int Value, std::size_t Size) {
  const auto *Bytes = static_cast<const Byte *>(Start);
  for (std::size_t I = 0; I < Size; ++I)
    if (Bytes[I] == static_cast<Byte>(Value))
      return const_cast<Byte *>(Bytes + I);
  return nullptr;
}

std::size_t strlen(const char *Text) {
  std::size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

int strncmp(const char *Left, const char *Right, std::size_t Limit) {
  for (std::size_t I = 0; I < Limit; ++I)
    if (Left[I] != Right[I] || !Left[I])
      return static_cast<Byte>(Left[I]) - static_cast<Byte>(Right[I]);
  return 0;
}

int strcmp(const char *Left, const char *Right) { return strncmp(Left, Right, ~std::size_t{}); }

} // extern "C"
