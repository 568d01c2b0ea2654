// Finds what an expression relies on in the layout of classes. describe/SharedTypes.h says why.
#pragma once

#include "clang-plugin/check/Uses.h"

namespace clang {
class Expr;
} // namespace clang

namespace falx::plugin {

/// Looks at the expression itself, and not at its operands.
void addLayoutUses(const clang::Expr &Node, const clang::ASTContext &Context, Uses &Out);

void addMemberUse(const clang::FieldDecl &Field, Uses &Out);

} // namespace falx::plugin
