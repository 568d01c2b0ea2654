// The vocabulary of the scheduler's tests.
#pragma once

#include "runtime/memory/buffers/GraphView.h"
#include "unittests/support/MockIntegrationHeader.h"
#include "unittests/support/RuntimeTest.h"

#include <sycl/sycl.hpp>

#include <future>
#include <numeric>

namespace falx::test {

using namespace testing;

using IntBuffer = sycl::buffer<int>;
using Ints = std::vector<int>;

inline const sycl::property_list InOrder{sycl::property::queue::in_order()};

struct AddToEach {
  static constexpr unsigned Accessors = 1;
  sycl::accessor<int> Data;
  int Amount;
  void operator()(sycl::id<1> Index) const { Data[Index] += Amount; }
};

struct SetEach {
  static constexpr unsigned Accessors = 1;
  sycl::accessor<int, 1, sycl::access_mode::write> Data;
  int Value;
  void operator()(sycl::id<1> Index) const { Data[Index] = Value; }
};

struct ReadFirst {
  static constexpr unsigned Accessors = 1;
  sycl::accessor<int, 1, sycl::access_mode::read> Data;
  int *Seen;
  void operator()() const {
    if (Seen)
      *Seen = Data[0];
  }
};

struct DoNothing {
  void operator()() const {}
};

// These submit the kernels Add, Set, Read and Nothing, or one with the name given.

template <typename Name = class Add, typename Buffer>
sycl::event add(sycl::queue &Queue, Buffer &Data, int Amount = 1) {
  return Queue.submit([&](sycl::handler &Group) {
    Group.parallel_for<Name>(Data.size(), AddToEach{{Data, Group}, Amount});
  });
}

template <typename Name = class Set, typename Buffer>
sycl::event set(sycl::queue &Queue, Buffer &Data, int Value) {
  return Queue.submit([&](sycl::handler &Group) {
    Group.parallel_for<Name>(Data.size(), SetEach{{Data, Group, sycl::no_init}, Value});
  });
}

template <typename Name = class Read, typename Buffer>
sycl::event read(sycl::queue &Queue, Buffer &Data, int *Seen = nullptr) {
  return Queue.submit(
      [&](sycl::handler &Group) { Group.single_task<Name>(ReadFirst{{Data, Group}, Seen}); });
}

template <typename Name = class Nothing>
sycl::event nothing(sycl::queue &Queue, const std::vector<sycl::event> &After = {}) {
  return Queue.single_task<Name>(After, DoNothing());
}

inline sycl::event hostTask(sycl::queue &Queue, std::function<void()> Task,
                            const std::vector<sycl::event> &After = {}) {
  return Queue.submit([&](sycl::handler &Group) {
    Group.depends_on(After);
    Group.host_task(std::move(Task));
  });
}

inline Ints contents(IntBuffer &Data) {
  const sycl::host_accessor View(Data, sycl::read_only);
  return {View.begin(), View.end()};
}

inline Command &commandOf(const sycl::event &Event) {
  return unwrap(sycl::detail::impl::of(Event));
}

inline Storage &storageOf(const IntBuffer &Data) {
  return unwrap(sycl::detail::impl::of(Data)).storage();
}

inline bool isComplete(const sycl::event &Event) {
  return Event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// Matches a function that throws a sycl::exception with this code and such a message.
inline auto Raises(sycl::errc Code, const Matcher<std::string> &Message = _) {
  return Throws<sycl::exception>(AllOf(
      ResultOf([](const sycl::exception &Error) { return Error.code(); }, Code),
      ResultOf([](const sycl::exception &Error) { return std::string(Error.what()); }, Message)));
}

/// Holds back what depends on it, from a host task, until it is opened or destroyed.
class Gate {
public:
  explicit Gate(sycl::queue &Queue)
      : Task(hostTask(Queue, [Opened = Signal->get_future().share()] { Opened.wait(); })) {}
  void open() { Signal.reset(); }
  const sycl::event &event() const { return Task; }

private:
  std::optional<std::promise<void>> Signal{std::in_place};
  sycl::event Task;
};

class SchedulerTest : public RuntimeTest {
protected:
  using Commands = std::vector<Command *>;

  static sycl::device gpu(unsigned Index = 0) {
    return sycl::device::get_devices(sycl::info::device_type::gpu).at(Index);
  }
  static sycl::device cpu() { return sycl::device(sycl::cpu_selector_v); }
  /// A queue with a context of its own.
  static sycl::queue isolatedQueue(const sycl::device &Dev = gpu()) {
    return sycl::queue(sycl::context(Dev), Dev);
  }

  /// A handler that adds the message of each error to AsyncErrors.
  sycl::async_handler collectErrors() {
    return [this](const sycl::exception_list &Errors) {
      for (const std::exception_ptr &Each : Errors) {
        try {
          std::rethrow_exception(Each);
        } catch (const std::exception &Error) {
          AsyncErrors.emplace_back(Error.what());
        }
      }
    };
  }

  Scheduler &scheduler() { return runtime().scheduler(); }
  GraphView graph() { return GraphView(scheduler()); }

  static Commands plain(const GraphView::Commands &Held) {
    Commands Pointers;
    for (const Ref<Command> &Each : Held)
      Pointers.push_back(Each.get());
    return Pointers;
  }
  static Commands commandsOf(std::span<const sycl::event> Events) {
    Commands Pointers;
    for (const sycl::event &Each : Events)
      Pointers.push_back(&commandOf(Each));
    return Pointers;
  }
  Commands dependenciesOf(const sycl::event &Event) {
    return plain(graph().dependencies(commandOf(Event)));
  }

  std::vector<std::string> AsyncErrors;
};

} // namespace falx::test
