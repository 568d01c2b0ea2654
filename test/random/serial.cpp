// The reference: runs a launch one work-item at a time, with no help from the device compiler.
//
// Each work-item of a group has a stack of its own, and runs until it ends or calls meet. When all
// that are left of a team wait there, they get their results and go on.
#include "kernel.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <ucontext.h>

namespace {

struct fibre {
  serial_item item;
  ucontext_t context;
  std::optional<meeting> waits_at;
  u64 result;
  bool ended;
};

constexpr std::size_t stack_bytes = 128 * 1024;

fibre fibres[max_group_size], *running;
alignas(16) char stacks[max_group_size][stack_bytes];
ucontext_t scheduler;
const test_case *current_test;
const arguments *current_arguments;

void run_item() {
  current_test->body(running->item, *current_arguments);
  running->ended = true;
}

/// Lets the work-items from `first` to `last` go on, if all that are left wait for that team.
bool release(team of, fibre *first, fibre *last) {
  std::vector<fibre *> left;
  for (fibre *each = first; each != last; ++each)
    if (!each->ended)
      left.push_back(each);
  const auto has_come = [&](fibre *each) { return each->waits_at && each->waits_at->of == of; };
  if (left.empty() || !std::all_of(left.begin(), left.end(), has_come))
    return false;

  u64 total = left[0]->waits_at->extra;
  for (fibre *each : left) {
    const meeting &part = *each->waits_at;
    const u64 before = total;
    if (part.combine)
      total = part.combine(total, part.value);
    if (part.kind == meeting::select)
      each->result = first[part.extra].waits_at.value().value;
    else
      each->result = part.kind == meeting::exclusive_scan ? before : total;
  }
  for (fibre *each : left) {
    if (each->waits_at->kind == meeting::reduce)
      each->result = total;
    each->waits_at.reset();
  }
  return true;
}

void run_group(unsigned size, unsigned sub_group_size) {
  fibre *const end = fibres + size;
  for (running = fibres; running != end; ++running) {
    running->ended = false;
    getcontext(&running->context);
    running->context.uc_stack = {stacks[running - fibres], 0, stack_bytes};
    running->context.uc_link = &scheduler;
    makecontext(&running->context, run_item, 0);
  }
  for (bool released = true; released;) {
    for (running = fibres; running != end; ++running)
      if (!running->ended && !running->waits_at)
        swapcontext(&scheduler, &running->context);
    released = release(work_group, fibres, end);
    for (unsigned first = 0; first < size; first += sub_group_size)
      released |= release(sub_group, fibres + first, fibres + least(first + sub_group_size, size));
  }
  if (!std::all_of(fibres, end, [](const fibre &each) { return each.ended; })) {
    std::fputs("the generator made a kernel whose work-items wait at different barriers\n", stderr);
    std::abort();
  }
}

/// The position of work-item `local` of work-group `group`.
position locate(const launch &shape, unsigned group, unsigned local, unsigned sub_group_size) {
  position at{};
  at.local = local;
  at.group = group;
  at.local_x = local % shape.group_size[2];
  at.x = group % shape.groups[2] * shape.group_size[2] + at.local_x;
  at.group_size = shape.group_size[0] * shape.group_size[1] * shape.group_size[2];
  at.lane = local % sub_group_size;
  at.lanes = least(sub_group_size, at.group_size - (local - at.lane));
  at.sub_group = local / sub_group_size;
  std::size_t stride = 1;
  for (int dimension = 2; dimension >= 0; --dimension) {
    const unsigned groups = shape.groups[dimension], size = shape.group_size[dimension];
    at.id += (group % groups * size + local % size) * stride;
    stride *= groups * size;
    group /= groups;
    local /= size;
  }
  return at;
}

} // namespace

u64 meet(meeting part) {
  running->waits_at = part;
  swapcontext(&running->context, &scheduler);
  return running->result;
}

void run_serially(const test_case &test, const launch &shape, const arguments &given,
                  unsigned sub_group_size) {
  current_test = &test;
  current_arguments = &given;
  const unsigned size = shape.group_size[0] * shape.group_size[1] * shape.group_size[2];
  u64 memory[local_words];
  for (unsigned group = 0; group < shape.groups[0] * shape.groups[1] * shape.groups[2]; ++group) {
    for (unsigned local = 0; local < size; ++local) {
      fibres[local].item = {locate(shape, group, local, sub_group_size)};
      fibres[local].item.memory = memory;
    }
    run_group(size, sub_group_size);
  }
}
