#include "device-compiler/EntrySymbols.h"

#include "device-compiler/KernelIr.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
namespace tree = llvm::itanium_demangle;

namespace falx::compiler {
namespace {

/// Holds the nodes of one demangled name. The parser dictates its members.
class NodeArena {
public:
  void reset() { Memory.Reset(); }
  template <typename T, typename... Arguments> T *makeNode(Arguments &&...Given) {
    return new (Memory.Allocate<T>()) T(std::forward<Arguments>(Given)...);
  }
  void *allocateNodeArray(size_t Count) { return Memory.Allocate<tree::Node *>(Count); }

private:
  BumpPtrAllocator Memory;
};

/// One part of a qualified name, such as "step<float>".
struct Scope {
  std::string Name;
  std::vector<std::string> Arguments = {};
};

std::string print(const tree::Node &Part) {
  tree::OutputBuffer Buffer;
  Part.print(Buffer);
  std::string Text{std::string_view(Buffer)};
  std::free(Buffer.getBuffer());
  return Text;
}

template <typename T> const T *as(const tree::Node *Part) {
  return Part->getKind() == tree::NodeKind<T>::Kind ? static_cast<const T *>(Part) : nullptr;
}

/// The first template argument of one of the headers' wrappers, such as range_body, or else null.
const tree::Node *wrappedIn(const tree::Node *Type) {
  const auto *Instance = as<tree::NameWithTemplateArgs>(Type);
  if (!Instance)
    return nullptr;
  const std::string Name = print(*Instance->Name);
  const auto *Arguments = as<tree::TemplateArgs>(Instance->TemplateArgs);
  if (!Name.starts_with("sycl::detail::") || !Name.ends_with("_body") || !Arguments)
    return nullptr;
  const tree::Node *First = nullptr;
  Arguments->match([&](tree::NodeArray All, auto) { First = All.empty() ? nullptr : All[0]; });
  return First;
}

/// The named scopes that lead to a type. Lambdas and their call operators are not among them.
class Path {
public:
  explicit Path(const tree::Node *Type) { add(Type); }

  std::vector<Scope> Scopes;
  bool IsLocal = false;
  bool EndsInLambda = false;

private:
  void add(const tree::Node *Part) {
    if (const auto *Nested = as<tree::NestedName>(Part)) {
      add(Nested->Qual);
      add(Nested->Name);
    } else if (const auto *Local = as<tree::LocalName>(Part)) {
      IsLocal = true;
      add(Local->Encoding);
      add(Local->Entity);
    } else if (const auto *Function = as<tree::FunctionEncoding>(Part)) {
      add(Function->getName());
    } else if (const auto *Tagged = as<tree::AbiTagAttr>(Part)) {
      add(Tagged->Base);
    } else if (const auto *Instance = as<tree::NameWithTemplateArgs>(Part)) {
      add(Instance->Name);
      if (const auto *Arguments = as<tree::TemplateArgs>(Instance->TemplateArgs))
        Arguments->match([&](tree::NodeArray All, auto) { addArguments(All); });
    } else {
      addName(print(*Part));
    }
  }

  void addName(const std::string &Name) {
    // Such names are printed in quotes, as 'lambda'(int) is.
    if (Name.starts_with('\'') || Name.starts_with("$_")) {
      EndsInLambda = true;
    } else if (Name != "(anonymous namespace)" && !(EndsInLambda && Name == "operator()")) {
      EndsInLambda = false;
      Scopes.push_back({Name});
    }
  }

  void addArguments(tree::NodeArray Arguments) {
    if (EndsInLambda || Scopes.empty())
      return;
    for (const tree::Node *Argument : Arguments)
      if (std::string Text = print(*Argument); !Text.empty())
        Scopes.back().Arguments.push_back(std::move(Text));
  }
};

/// Mangles any text as an identifier. PTX allows only ASCII's letters and digits, and '_'.
std::string mangleWord(StringRef Text) {
  std::string Word;
  for (const char Letter : Text)
    if (isAlnum(Letter))
      Word += Letter;
    else if (!Word.empty() && !Word.ends_with('_'))
      Word += '_';
  if (Word.ends_with('_'))
    Word.pop_back();
  if (Word.empty() || isDigit(Word.front()))
    Word.insert(0, "_");
  return utostr(Word.size()) + Word;
}

/// The symbol of a function of this name, with no parameters.
std::string mangleFunction(ArrayRef<Scope> Scopes) {
  std::string Name;
  for (const Scope &Each : Scopes) {
    Name += mangleWord(Each.Name);
    if (Each.Arguments.empty())
      continue;
    Name += 'I';
    for (const std::string &Argument : Each.Arguments)
      Name += all_of(Argument, isDigit) ? "Li" + Argument + 'E' : mangleWord(Argument);
    Name += 'E';
  }
  // A template's symbol has its return type too.
  const char *Types = Scopes.back().Arguments.empty() ? "v" : "vv";
  return (Scopes.size() == 1 ? "_Z" + Name : "_ZN" + Name + 'E') + Types;
}

/// What the entry is to be called. Nothing if the kernel's own name serves.
std::vector<Scope> chooseScopes(const Kernel &K) {
  StringRef Mangled = format::withoutSuffix(K.Traits.Name);
  // Older IR has no line. It keeps the symbols that the images beside it have.
  const unsigned Line = readLine(*K.Entry);
  if (Line == 0 || !Mangled.consume_front("_ZTS"))
    return {};
  tree::ManglingParser<NodeArena> Parser(Mangled.begin(), Mangled.end());
  const tree::Node *const Whole = Parser.parse();
  if (!Whole)
    return {};
  const tree::Node *Type = Whole;
  while (const tree::Node *Inner = wrappedIn(Type))
    Type = Inner;

  Path Found(Type);
  if (Type == Whole && !Found.IsLocal)
    return {};
  if (Found.Scopes.empty())
    Found.Scopes.push_back({"lambda"});
  if (Found.EndsInLambda)
    Found.Scopes.back().Arguments.push_back("line_" + utostr(Line));
  return std::move(Found.Scopes);
}

} // namespace

void nameEntries(Unit &Work) {
  for (Kernel &K : Work.Kernels) {
    K.Symbol = K.Traits.Name;
    const std::vector<Scope> Scopes = chooseScopes(K);
    if (Scopes.empty())
      continue;
    K.Symbol = mangleFunction(Scopes);
    for (unsigned Number = 2; Work.M.getNamedValue(K.Symbol); ++Number) {
      std::vector<Scope> Numbered = Scopes;
      Numbered.back().Arguments.push_back(utostr(Number));
      K.Symbol = mangleFunction(Numbered);
    }
    K.Entry->setName(K.Symbol);
  }
}

} // namespace falx::compiler
