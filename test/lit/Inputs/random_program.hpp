// Builds a random SYCL program from a seed, runs it, and compares every result with that of doing
// its steps one after another. Unit tests run it on mock devices, and lit on real ones.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <random>
#include <thread>

namespace random_program {

using words = std::vector<unsigned>;
using buffer = sycl::buffer<unsigned>;
template <sycl::access_mode Mode> using accessor = sycl::accessor<unsigned, 1, Mode>;
using reader = accessor<sycl::access_mode::read>;
using writer = accessor<sycl::access_mode::read_write>;

inline constexpr std::size_t length = 64;
/// Sub-buffers start at multiples of this.
inline constexpr std::size_t granule = 4;

/// No two orders of calls give the same value.
inline unsigned mix(unsigned old, unsigned input) { return old * 31 + input; }

// `Accessors` is for the unit tests' mock integration header.
struct mix_buffers {
  static constexpr unsigned Accessors = 2;
  writer out;
  reader in;
  void operator()(sycl::id<1> i) const { out[i] = mix(out[i], in[i[0] % in.size()]); }
};
struct overwrite {
  static constexpr unsigned Accessors = 1;
  writer out;
  unsigned salt;
  void operator()(sycl::id<1> i) const { out[i] = salt + i[0]; }
};
struct increment {
  static constexpr unsigned Accessors = 1;
  writer out;
  void operator()(sycl::id<1> i) const { ++out[i]; }
};
struct mix_pointer {
  unsigned *out;
  unsigned salt;
  void operator()(sycl::id<1> i) const { out[i] = mix(out[i], salt); }
};

/// What the threads of one program share.
struct world {
  void fail(const std::string &what) {
    const std::lock_guard lock(mutex);
    failures.push_back(what);
  }
  void check(const char *what, const words &actual, const words &expected) {
    if (actual != expected)
      fail(std::string("wrong values in ") + what);
  }

  std::vector<sycl::queue> queues;
  /// Only ever incremented, so the order of the threads does not matter.
  buffer counters{length};
  std::mutex mutex;
  words expected_counters = words(length);
  std::vector<std::string> failures;
};

/// One thread's part of the program. Its buffers are its own, and its queues everyone's.
class strand {
public:
  strand(world &shared, unsigned seed) : shared(shared), random(seed) {
    for (variable &each : variables)
      renew(each);
    for (sycl::queue &each : shared.queues)
      pointers.push_back(sycl::malloc_device<unsigned>(length, each));
    pointer_done = shared.queues[0].copy(staging.data(), pointers[0], length);
  }

  void run(unsigned steps) {
    while (steps-- != 0)
      below(4) == 0 ? block() : submit();
    move_pointer();
    pointer_done.wait();
    shared.check("USM", staging, expected_pointer);
    for (std::size_t i = 0; i < pointers.size(); ++i)
      sycl::free(pointers[i], shared.queues[i]);
    for (variable &each : variables)
      destroy(each);
    for (snapshot &each : snapshots) {
      each.done.wait();
      shared.check("a copy to the host", each.actual, each.expected);
    }
  }

private:
  struct variable {
    words expected, host;
    bool writes_back = false;
    std::optional<buffer> data;
  };
  /// Part of a variable, by way of a sub-buffer, a ranged accessor, both or neither.
  struct view {
    buffer data;
    std::size_t offset, size;
    unsigned *expected;

    template <typename Accessor, typename... Rest>
    Accessor in(sycl::handler &group, const Rest &...rest) {
      return Accessor(data, group, size, offset, rest...);
    }
  };
  struct snapshot {
    words actual, expected;
    sycl::event done;
  };

  std::size_t below(std::size_t limit) { return random() % limit; }
  sycl::queue &any_queue() { return shared.queues[below(shared.queues.size())]; }

  view part_of(buffer whole, words &expected) {
    const bool is_sub = below(2) == 0, is_ranged = below(2) == 0;
    const std::size_t start = is_sub ? below(length / granule) * granule : 0;
    buffer data = is_sub ? buffer(whole, start, 1 + below(length - start)) : whole;
    const std::size_t offset = is_ranged ? below(data.size()) : 0;
    const std::size_t size = is_ranged ? 1 + below(data.size() - offset) : data.size();
    return {data, offset, size, &expected[start + offset]};
  }
  view part_of(std::size_t index) {
    variable &chosen = variables[index % std::size(variables)];
    return part_of(*chosen.data, chosen.expected);
  }

  /// Sometimes to a queue that is destroyed at once, and sometimes after an unrelated command.
  template <typename Describe> sycl::event to_any_queue(const Describe &describe) {
    sycl::queue chosen = any_queue();
    if (below(8) == 0)
      chosen = sycl::queue(chosen.get_context(), chosen.get_device());
    const sycl::event done = chosen.submit([&](sycl::handler &group) {
      if (below(4) == 0)
        group.depends_on(recent[below(std::size(recent))]);
      describe(group);
    });
    if (below(2) == 0)
      recent[below(std::size(recent))] = done;
    return done;
  }

  /// A step that never blocks.
  void submit() {
    const std::size_t target = below(3);
    view out = part_of(target), in = part_of(target + 1 + below(2));
    switch (below(12)) {
    case 0:
      return overwrite_part(out);
    case 1:
      return copy_part(out, in);
    case 2:
      return take_snapshot(in);
    case 3:
      return count();
    case 4:
      return move_pointer();
    case 5:
      return change_pointer();
    case 6:
      recent[0] = any_queue().ext_oneapi_submit_barrier();
      return;
    default:
      return mix_parts(out, in, /*on_host=*/below(4) == 0);
    }
  }

  void mix_parts(view &out, view &in, bool on_host) {
    to_any_queue([&](sycl::handler &group) {
      const mix_buffers kernel{out.in<writer>(group), in.in<reader>(group)};
      if (!on_host)
        return group.parallel_for(out.size, kernel);
      group.host_task([kernel] {
        for (std::size_t i = 0; i < kernel.out.size(); ++i)
          kernel(i);
      });
    });
    for (std::size_t i = 0; i < out.size; ++i)
      out.expected[i] = mix(out.expected[i], in.expected[i % in.size]);
  }

  void overwrite_part(view &out) {
    const unsigned salt = random();
    const bool fills = below(2) == 0;
    to_any_queue([&](sycl::handler &group) {
      const auto target = out.in<writer>(group, sycl::no_init);
      fills ? group.fill(target, salt) : group.parallel_for(out.size, overwrite{target, salt});
    });
    for (std::size_t i = 0; i < out.size; ++i)
      out.expected[i] = fills ? salt : salt + i;
  }

  void copy_part(view &out, view &in) {
    in.size = std::min(in.size, out.size);
    to_any_queue(
        [&](sycl::handler &group) { group.copy(in.in<reader>(group), out.in<writer>(group)); });
    std::copy_n(in.expected, in.size, out.expected);
  }

  void take_snapshot(view &in) {
    snapshot &taken = snapshots.emplace_back();
    taken.actual.resize(in.size);
    taken.expected.assign(in.expected, in.expected + in.size);
    taken.done = to_any_queue(
        [&](sycl::handler &group) { group.copy(in.in<reader>(group), taken.actual.data()); });
  }

  void count() {
    view out = part_of(shared.counters, shared.expected_counters);
    to_any_queue([&](sycl::handler &group) {
      group.parallel_for(out.size, increment{out.in<writer>(group)});
    });
    const std::lock_guard lock(shared.mutex);
    for (std::size_t i = 0; i < out.size; ++i)
      ++out.expected[i];
  }

  // One array lives in the USM of one queue at a time, and only events order its commands.

  void change_pointer() {
    const unsigned salt = random();
    pointer_done =
        shared.queues[owner].parallel_for(length, pointer_done, mix_pointer{pointers[owner], salt});
    for (unsigned &each : expected_pointer)
      each = mix(each, salt);
  }

  void move_pointer() {
    pointer_done = shared.queues[owner].copy(pointers[owner], staging.data(), length, pointer_done);
    owner = below(pointers.size());
    pointer_done = shared.queues[owner].copy(staging.data(), pointers[owner], length, pointer_done);
  }

  /// A step that may wait for other commands, so no host accessor is held.
  void block() {
    switch (below(8)) {
    case 0:
      return any_queue().wait_and_throw();
    case 1:
      return recent[below(std::size(recent))].wait();
    case 2:
      (void)recent[0].get_info<sycl::info::event::command_execution_status>();
      return;
    case 3:
      return renew(variables[below(std::size(variables))]);
    default:
      return below(2) == 0 ? hold<sycl::access_mode::read>()
                           : hold<sycl::access_mode::read_write>();
    }
  }

  /// What is submitted while a host accessor is held comes after all that is done through it.
  template <sycl::access_mode Mode> void hold() {
    view part = part_of(below(3));
    const sycl::host_accessor<unsigned, 1, Mode> held(part.data, part.size, part.offset);
    const words before(part.expected, part.expected + part.size);
    if constexpr (Mode != sycl::access_mode::read)
      for (std::size_t i = 0; i < part.size; ++i)
        part.expected[i] = mix(part.expected[i], 1);
    for (std::size_t steps = below(2) * below(24); steps != 0; --steps)
      submit();
    shared.check("a host accessor", words(held.begin(), held.end()), before);
    if constexpr (Mode != sycl::access_mode::read)
      for (unsigned &each : held)
        each = mix(each, 1);
  }

  void destroy(variable &old) {
    old.data.reset();
    if (old.writes_back)
      shared.check("a buffer's final data", old.host, old.expected);
  }

  void renew(variable &each) {
    destroy(each);
    each.host.resize(length);
    for (unsigned &word : each.host)
      word = random();
    each.expected = each.host;
    const std::size_t form = below(4);
    if (form == 0)
      each.data.emplace(each.host);
    else if (form == 1)
      each.data.emplace(std::as_const(each.host).data(), length);
    else
      each.data.emplace(each.host.begin(), each.host.end());
    if (form == 2)
      each.data->set_final_data(each.host.data());
    each.writes_back = form % 2 == 0;
  }

  world &shared;
  std::mt19937 random;
  variable variables[3];
  sycl::event recent[4];
  std::deque<snapshot> snapshots;
  std::vector<unsigned *> pointers;
  std::size_t owner = 0;
  words staging = words(length), expected_pointer = words(length);
  sycl::event pointer_done;
};

inline sycl::queue random_queue(std::mt19937 &random, const sycl::async_handler &on_error) {
  namespace property = sycl::property::queue;
  const sycl::property_list kinds[] = {{}, {}, property::in_order(), property::enable_profiling()};
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  const sycl::device &device = devices[random() % devices.size()];
  const sycl::property_list &kind = kinds[random() % std::size(kinds)];
  return random() % 3 == 0 ? sycl::queue(sycl::context(device), device, on_error, kind)
                           : sycl::queue(device, on_error, kind);
}

/// Runs the program of this seed on every visible device. Returns what went wrong.
inline std::vector<std::string> run(unsigned seed) {
  std::mt19937 random(seed);
  world shared;
  for (unsigned count = 1 + random() % 5; count != 0; --count)
    shared.queues.push_back(random_queue(
        random, [&](const sycl::exception_list &) { shared.fail("an asynchronous error"); }));
  shared.queues[0].fill(sycl::accessor(shared.counters), 0u);

  std::vector<std::thread> threads;
  for (unsigned count = 1 + random() % 3; count != 0; --count)
    threads.emplace_back([&shared, own = random()] { strand(shared, own).run(60); });
  for (std::thread &each : threads)
    each.join();

  for (sycl::queue &each : shared.queues)
    each.wait_and_throw();
  const sycl::host_accessor counted(shared.counters);
  shared.check("the counters", words(counted.begin(), counted.end()), shared.expected_counters);
  return shared.failures;
}

} // namespace random_program
