// The types of a matrix's elements, as LLVM's values.
#pragma once

#include "sycl/detail/matrix_kind.hpp"

#include "llvm/IR/IRBuilder.h"

namespace falx::compiler::matrix {

using Element = sycl::detail::matrix_element;
using Builder = llvm::IRBuilder<>;
using Values = llvm::SmallVector<llvm::Value *>;

unsigned bytesOf(Element Of);

/// A bfloat16 is an i16, as in the headers, and a tf32 is a float.
llvm::Type *typeOf(Element Of, Builder &B);

/// The type in which a product of these is summed: one of 32 bits, or of 64 if any of them is.
Element sumTypeOf(llvm::ArrayRef<Element> Operands);

/// As C++ converts. The bits that a tf32 lacks stay until it is multiplied.
llvm::Value *convert(Builder &B, llvm::Value *V, Element From, Element To);

/// The elements side by side, as a value of type `As`, or as a vector if that is null.
llvm::Value *pack(Builder &B, llvm::ArrayRef<llvm::Value *> Elements, llvm::Type *As = nullptr);

/// The reverse of pack. `Packed` may also be a structure of such values.
Values unpack(Builder &B, llvm::Value *Packed, llvm::Type *Each);

} // namespace falx::compiler::matrix
