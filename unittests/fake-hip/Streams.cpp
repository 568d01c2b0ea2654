// Streams, events and graphs.
#include "unittests/fake-hip/Machine.h"

#include <ranges>
#include <utility>

namespace fake_hip {
namespace {

constexpr int LowestPriority = 1, HighestPriority = -1;

std::shared_ptr<Stream> running(const Machine &M, void *Handle) {
  require(!M.Streams[Handle]->Capture, "the stream is capturing");
  return M.Streams[Handle];
}

auto latestRecord(const Machine &M, void *Handle) {
  require(!M.Events[Handle]->IsLocked,
          "this call would block, since hipEventSynchronize holds the event's lock");
  require(M.Events[Handle]->Record != nullptr,
          "the event was never recorded, so it orders nothing");
  return M.Events[Handle]->Record;
}

Captured &capturing(const Machine &M, void *Handle) {
  require(M.Streams[Handle]->Capture.has_value(), "the stream is not capturing");
  return *M.Streams[Handle]->Capture;
}

/// An order of the steps that the edges allow, and in which a missing edge shows.
std::vector<Step> latestFirst(const Captured &Nodes) {
  std::vector<Step> Order;
  std::set<std::size_t> Placed;
  const std::function<void(std::size_t)> Place = [&](std::size_t Node) {
    if (!Placed.insert(Node).second)
      return;
    for (void *Earlier : std::views::reverse(Nodes.Dependencies.at(Node - 1)))
      Place(reinterpret_cast<std::size_t>(Earlier));
    Order.push_back(Nodes.Steps[Node - 1]);
  };
  for (std::size_t Node = Nodes.Steps.size(); Node != 0; --Node)
    Place(Node);
  return Order;
}

Code destroyGraph(Machine &M, void *Handle, bool IsExecutable) {
  require(M.Graphs.remove(Handle)->IsExecutable == IsExecutable, "it is the other kind of graph");
  return Success;
}

} // namespace

HIP_API int hipDeviceGetStreamPriorityRange(int *Lowest, int *Highest) {
  return serve(__func__, [&](Machine &) {
    *Lowest = LowestPriority;
    return answer(Highest, HighestPriority);
  });
}

HIP_API int hipStreamCreateWithPriority(void **Out, unsigned Flags, int Priority) {
  return serve(__func__, [&](Machine &M) {
    require(Flags == 1, "without hipStreamNonBlocking a stream waits for the null stream");
    require(Priority >= HighestPriority && Priority <= LowestPriority, "there is no such priority");
    return answer(Out, M.Streams.add({M.useCurrentDevice()}));
  });
}

HIP_API int hipStreamDestroy(void *Handle) {
  const auto Destroy = [&](Machine &M) {
    M.drain(running(M, Handle));
    M.Streams.remove(Handle);
    return Success;
  };
  return serve(__func__, Destroy, Effect::Releases);
}

/// Unlike the others, it returns its answer.
HIP_API int hipGetStreamDeviceId(void *Handle) {
  int Device = -1;
  const int Outcome = serve(__func__, [&](Machine &M) {
    return answer(&Device, Handle ? M.Streams[Handle]->Device : M.currentDevice());
  });
  return Outcome == Success ? Device : -1;
}

HIP_API int hipStreamQuery(void *Handle) {
  return serve(__func__, [&](Machine &M) {
    return running(M, Handle)->Pending.empty() ? Success : NotReady;
  });
}

HIP_API int hipStreamSynchronize(void *Handle) {
  return serve(__func__, [&](Machine &M) {
    M.drain(running(M, Handle));
    return Success;
  });
}

HIP_API int hipStreamWaitEvent(void *Handle, void *Event, unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    require(Flags == 0, "the flags must be 0");
    M.add(*running(M, Handle),
          {[] {}, [Record = latestRecord(M, Event)] { return Record->has_value(); }});
    return Success;
  });
}

HIP_API int hipLaunchHostFunc(void *Handle, void (*Run)(void *), void *State) {
  return serve(__func__, [&](Machine &M) {
    M.add(*M.Streams[Handle], {[=] { Run(State); }});
    return Success;
  });
}

HIP_API int hipEventCreateWithFlags(void **Out, unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    constexpr unsigned DisableTiming = 2;
    return answer(Out, M.Events.add({M.useCurrentDevice(), !(Flags & DisableTiming)}));
  });
}

HIP_API int hipEventDestroy(void *Handle) {
  const auto Destroy = [&](Machine &M) {
    M.Events.remove(Handle);
    return Success;
  };
  return serve(__func__, Destroy, Effect::Releases);
}

HIP_API int hipEventRecord(void *Handle, void *Stream) {
  return serve(__func__, [&](Machine &M) {
    Event &Recorded = *M.Events[Handle];
    require(Recorded.Device == running(M, Stream)->Device, "the stream is on another device");
    Recorded.Record = std::make_shared<std::optional<std::chrono::nanoseconds>>();
    M.add(*M.Streams[Stream], {[&M, Record = Recorded.Record] { *Record = M.now(); }});
    return Success;
  });
}

HIP_API int hipEventQuery(void *Handle) {
  return serve(__func__, [&](Machine &M) { return *latestRecord(M, Handle) ? Success : NotReady; });
}

HIP_API int hipEventSynchronize(void *Handle) {
  return serve(__func__, [&](Machine &M) {
    const auto Record = latestRecord(M, Handle);
    const std::shared_ptr<Event> Awaited = M.Events[Handle];
    Awaited->IsLocked = true;
    M.waitUntil([&] { return Record->has_value(); });
    Awaited->IsLocked = false;
    return Success;
  });
}

HIP_API int hipEventElapsedTime(float *Milliseconds, void *From, void *To) {
  return serve(__func__, [&](Machine &M) {
    require(M.Events[From]->Device == M.Events[To]->Device, "the events are on different devices");
    require(M.Events[From]->IsTimed && M.Events[To]->IsTimed, "an event has no timing");
    const auto Start = *latestRecord(M, From), End = *latestRecord(M, To);
    require(Start && End, "an event has not fired");
    return answer(Milliseconds, static_cast<float>((*End - *Start).count() / 1e6));
  });
}

HIP_API int hipStreamBeginCapture(void *Handle, int) {
  return serve(__func__, [&](Machine &M) {
    running(M, Handle)->Capture.emplace();
    return Success;
  });
}

HIP_API int hipStreamGetCaptureInfo_v2(void *Handle, int *, unsigned long long *, void **,
                                       void *const **Tail, std::size_t *Count) {
  return serve(__func__, [&](Machine &M) {
    *Tail = capturing(M, Handle).Tail.data();
    return answer(Count, capturing(M, Handle).Tail.size());
  });
}

HIP_API int hipStreamUpdateCaptureDependencies(void *Handle, void **Tail, std::size_t Count,
                                               unsigned Flags) {
  return serve(__func__, [&](Machine &M) {
    require(Flags == 1, "the fake knows only hipStreamSetCaptureDependencies");
    require(std::set(Tail, Tail + Count).size() == Count, "a node comes twice");
    capturing(M, Handle).Tail.assign(Tail, Tail + Count);
    return Success;
  });
}

HIP_API int hipStreamEndCapture(void *Handle, void **Out) {
  // The capture ends even if the call fails, but then there is no graph.
  const auto End = [&](Machine &M) {
    Stream &On = *M.Streams[Handle];
    require(On.Capture.has_value(), "the stream is not capturing");
    Graph Made{On.Device, latestFirst(*std::exchange(On.Capture, {})), /*IsExecutable=*/false};
    return answer(Out, M.IsFailing ? nullptr : M.Graphs.add(std::move(Made)));
  };
  return serve(__func__, End, Effect::Releases);
}

HIP_API int hipGraphInstantiateWithFlags(void **Out, void *Handle, unsigned long long) {
  return serve(__func__, [&](Machine &M) {
    Graph Made = *M.Graphs[Handle];
    require(!std::exchange(Made.IsExecutable, true), "the graph is already executable");
    return answer(Out, M.Graphs.add(std::move(Made)));
  });
}

HIP_API int hipGraphLaunch(void *Handle, void *Stream) {
  return serve(__func__, [&](Machine &M) {
    const Graph &Replayed = *M.Graphs[Handle];
    require(Replayed.IsExecutable, "the graph is not instantiated");
    require(Replayed.Device == M.Streams[Stream]->Device, "the stream is on another device");
    for (const Step &Each : Replayed.Steps)
      M.add(*M.Streams[Stream], {[&M, Handle, Each] {
        require(M.Graphs.all().contains(Handle), "a queued graph has been destroyed");
        Each.Run();
      }});
    return Success;
  });
}

HIP_API int hipGraphDestroy(void *Handle) {
  return serve(
      __func__, [&](Machine &M) { return destroyGraph(M, Handle, false); }, Effect::Releases);
}

HIP_API int hipGraphExecDestroy(void *Handle) {
  return serve(
      __func__, [&](Machine &M) { return destroyGraph(M, Handle, true); }, Effect::Releases);
}

} // namespace fake_hip
