// Requests and replies as bytes, for the way to the compile worker and back.
//
// A message is a run of numbers and strings. A number has eight bytes, and a string or a list
// starts with its length.
#pragma once

#include "format/Jit.h"

#include <cstring>
#include <optional>
#include <vector>

namespace falx::format {

class MessageWriter {
public:
  void number(std::uint64_t Value) {
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
  }
  void string(std::string_view Text) {
    number(Text.size());
    Bytes += Text;
  }
  void strings(std::span<const std::string_view> List) {
    number(List.size());
    for (const std::string_view Each : List)
      string(Each);
  }

  std::string Bytes;
};

/// Reading past the end gives zeros and empty strings, and is remembered.
class MessageReader {
public:
  explicit MessageReader(std::string_view Bytes) : Rest(Bytes) {}

  std::uint64_t number() {
    std::uint64_t Value = 0;
    take(sizeof Value).copy(reinterpret_cast<char *>(&Value), sizeof Value);
    return Value;
  }
  std::string_view string() { return take(number()); }
  std::vector<std::string_view> strings() {
    std::vector<std::string_view> List;
    for (std::uint64_t Left = number(); Left != 0 && !IsCutShort; --Left)
      List.push_back(string());
    return List;
  }

  bool isCutShort() const { return IsCutShort; }

private:
  std::string_view take(std::uint64_t Count) {
    IsCutShort |= Count > Rest.size();
    const std::string_view Taken = Rest.substr(0, IsCutShort ? 0 : Count);
    Rest.remove_prefix(Taken.size());
    return Taken;
  }

  std::string_view Rest;
  bool IsCutShort = false;
};

inline std::string encode(const JitRequest &Request) {
  MessageWriter Out;
  Out.strings(Request.Modules);
  Out.strings(Request.Kernels);
  Out.number(Request.Constants.size());
  for (const JitConstant &Each : Request.Constants) {
    Out.string(Each.Name);
    Out.string(Each.Bytes);
  }
  Out.string(Request.Triple);
  Out.string(Request.Arch);
  Out.number(Request.CodeObject);
  Out.number(Request.AheadOfTime);
  Out.number(Request.Assumptions.size());
  for (const auto &[Of, Value] : Request.Assumptions) {
    for (const std::uint32_t Field : {Of.Kind, Of.Offset, Of.Size})
      Out.number(Field);
    Out.number(Value);
  }
  return std::move(Out.Bytes);
}

/// A request and the lists that it points to. Its strings point into the message.
class DecodedRequest : public JitRequest {
public:
  explicit DecodedRequest(MessageReader &In) {
    Modules = ModuleList = In.strings();
    Kernels = KernelList = In.strings();
    for (std::uint64_t Left = In.number(); Left != 0 && !In.isCutShort(); --Left)
      ConstantList.push_back({In.string(), In.string()});
    Constants = ConstantList;
    Triple = In.string();
    Arch = In.string();
    CodeObject = In.number();
    AheadOfTime = In.number();
    const auto Field = [&] { return static_cast<std::uint32_t>(In.number()); };
    for (std::uint64_t Left = In.number(); Left != 0 && !In.isCutShort(); --Left)
      AssumptionList.push_back({{Field(), Field(), Field()}, In.number()});
    Assumptions = AssumptionList;
  }
  DecodedRequest(const DecodedRequest &) = delete;

private:
  std::vector<std::string_view> ModuleList, KernelList;
  std::vector<JitConstant> ConstantList;
  std::vector<Assumption> AssumptionList;
};

inline std::string encode(const JitReply &Reply) {
  MessageWriter Out;
  Out.number(Reply.Result == JitReply::Compiled);
  Out.string(Reply.Text);
  Out.string(Reply.Place);
  return std::move(Out.Bytes);
}

/// Nothing if the worker ended before it had written all of its reply.
inline std::optional<JitReply> decodeReply(std::string_view Bytes) {
  MessageReader In(Bytes);
  JitReply Reply{In.number() ? JitReply::Compiled : JitReply::Failed, std::string(In.string()),
                 std::string(In.string())};
  return In.isCutShort() ? std::nullopt : std::optional(std::move(Reply));
}

} // namespace falx::format
