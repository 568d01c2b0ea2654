// Which devices the environment lets a program see.
#pragma once

#include "runtime/backends/Backend.h"

#include <vector>

namespace falx {

/// The back end's name in FALX_DEVICE.
std::string_view backendName(falx_backend Kind);

/// The value of one variable.
class DeviceFilter {
public:
  /// An empty value allows everything.
  static Result<DeviceFilter> parseFalxDevice(std::string_view Value);
  static Result<DeviceFilter> parseOneApiSelector(std::string_view Value);

  /// "NAME=value", or nothing if the variable is unset.
  const std::string &setting() const { return Setting; }

  /// Whether the value asks for the back end by name.
  bool names(falx_backend Kind) const;
  /// Whether it is worth opening the back end.
  bool mayAllow(falx_backend Kind) const;
  bool allows(falx_backend Kind, DeviceId Device) const;

private:
  struct Term {
    /// Bit i is the falx_backend i.
    unsigned Backends = 0;
    std::optional<DeviceId> Device;
    bool NamesBackend = false;
    bool Discards = false;

    bool covers(falx_backend Kind) const { return (Backends >> Kind & 1) != 0; }
  };

  bool addOneApiTerm(std::string_view Text);

  std::string Setting;
  std::vector<Term> Terms;
};

} // namespace falx
