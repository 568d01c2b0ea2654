// State that a caller of the C ABI hands over.
#pragma once

#include <falx/base.h>

#include <memory>
#include <utility>

namespace falx {

/// Destroys a falx_owned exactly once. That runs user code, so no lock may be held then.
class Owned {
public:
  Owned() = default;
  explicit Owned(falx_owned Given) : Value(Given) {}
  Owned(Owned &&Other) noexcept : Value(std::exchange(Other.Value, {})) {}
  Owned &operator=(Owned Other) noexcept {
    std::swap(Value, Other.Value);
    return *this;
  }
  ~Owned() {
    if (Value.destroy)
      Value.destroy(Value.state);
  }

  /// Calls `Action` in place of destroying something.
  template <typename Function> static Owned calling(Function Action) {
    return Owned({new Function(std::move(Action)), [](void *State) {
                    const std::unique_ptr<Function> Stored(static_cast<Function *>(State));
                    (*Stored)();
                  }});
  }

  /// Leaves the destroying to the caller.
  falx_owned take() { return std::exchange(Value, {}); }

  void *state() const { return Value.state; }
  bool needsDestroying() const { return Value.destroy != nullptr; }

private:
  falx_owned Value{};
};

} // namespace falx
