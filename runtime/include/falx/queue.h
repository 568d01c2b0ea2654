/* Queues, commands and events. */
#ifndef FALX_QUEUE_H
#define FALX_QUEUE_H

#include <falx/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum falx_queue_flag {
  FALX_QUEUE_IN_ORDER = 1,
  FALX_QUEUE_PROFILING = 2,
  FALX_QUEUE_PRIORITY_LOW = 4,
  FALX_QUEUE_PRIORITY_HIGH = 8
};

FALX_API falx_error *falx_queue_create(falx_context *context, falx_device *device, uint32_t flags,
                                       falx_async_handler handler, falx_queue **queue);
FALX_API falx_context *falx_queue_context(const falx_queue *queue);
FALX_API falx_device *falx_queue_device(const falx_queue *queue);
FALX_API uint32_t falx_queue_flags(const falx_queue *queue);
FALX_API falx_error *falx_queue_wait(falx_queue *queue);
/* Whether all commands are complete. */
FALX_API int falx_queue_is_empty(falx_queue *queue);
/* Hands pending errors to the queue's handler, or the context's, or else prints them and
 * terminates. */
FALX_API void falx_queue_throw_asynchronous(falx_queue *queue);

typedef enum falx_command_kind {
  FALX_COMMAND_NONE, /* only orders: its event follows its dependencies and requirements */
  FALX_COMMAND_KERNEL,
  FALX_COMMAND_COPY,
  FALX_COMMAND_FILL,
  FALX_COMMAND_PREFETCH,
  FALX_COMMAND_ADVISE,
  FALX_COMMAND_UPDATE_HOST,
  FALX_COMMAND_HOST_TASK,
  /* Later commands of the queue follow it. It follows its dependencies, or, with none given,
   * all earlier commands of the queue. */
  FALX_COMMAND_BARRIER,
  /* These two take a falx_native_command. The first runs once the queue's stream is ordered after
   * its dependencies, and the second as a host task. Without native streams both are host tasks. */
  FALX_COMMAND_NATIVE,
  FALX_COMMAND_NATIVE_TASK,
  /* One replay of the falx_executable in `owned.state`. */
  FALX_COMMAND_GRAPH,
  /* As FALX_COMMAND_KERNEL, with a falx_launch_command. */
  FALX_COMMAND_LAUNCH,
  /* These two take a falx_rows_command. */
  FALX_COMMAND_COPY_ROWS,
  FALX_COMMAND_FILL_ROWS
} falx_command_kind;

typedef struct falx_constant {
  const char *name;
  const void *value;
  size_t size;
} falx_constant;

/* Sizes are in work-items, by axis, and 1 on unused axes. The runtime checks them against the
 * record and the device. A global size with a zero runs nothing. */
typedef struct falx_kernel_command {
  const falx_kernel_record *record;
  /* record->argument_size bytes. The runtime may write to them. */
  void *argument;
  size_t global_size[3];
  size_t group_size[3]; /* nd-range kernels only */
  size_t offset[3];
  size_t local_bytes;
  falx_bundle *bundle; /* from use_kernel_bundle, or null */
  const falx_constant *constants;
  size_t constant_count;
  size_t log_bytes; /* the characters that the kernel's streams may print */
} falx_kernel_command;

/* The successor of falx_kernel_command, which has no size and so cannot grow. New fields go at the
 * end, and zero means in each what leaving it out does. A runtime refuses a launch that sets a
 * field or a flag which it does not know. */
typedef struct falx_launch_command {
  uint32_t struct_size;
  uint32_t flags; /* none is defined */
  falx_kernel_command kernel;
} falx_launch_command;

/* The region of a required accessor if `access` is set, or else dense memory of any kind. */
typedef struct falx_place {
  falx_access *access;
  void *pointer;
} falx_place;

/* Copies the first `size` bytes of one place, in row-major order, to the start of the other.
 * FILL uses `destination`, `size` and the pattern. PREFETCH and ADVISE use `destination.pointer`
 * and `size`, and UPDATE_HOST `destination.access`. */
typedef struct falx_memory_command {
  falx_place destination;
  falx_place source;
  size_t size;
  const void *pattern;
  size_t pattern_size;
  int advice;
} falx_memory_command;

/* Copies or fills `rows` runs of `row_size` bytes, in memory of any kind. A pitch is the distance
 * in bytes from the start of one row to that of the next. It grows as falx_launch_command does. */
typedef struct falx_rows_command {
  uint32_t struct_size;
  uint32_t flags; /* none is defined */
  size_t row_size;
  size_t rows;
  void *destination;
  size_t destination_pitch;
  const void *source; /* copies only */
  size_t source_pitch;
  const void *pattern; /* fills only */
  size_t pattern_size;
} falx_rows_command;

/* `run` is called once, on a thread of the runtime's pool, with the command's `owned.state`.
 * What it returns is an asynchronous error. */
typedef struct falx_task_command {
  falx_error *(*run)(void *state);
} falx_task_command;

enum falx_requirement_flag {
  /* A host task wants the data on the host and not on the queue's device. */
  FALX_REQUIRE_ON_HOST = 1
};

typedef struct falx_requirement {
  falx_access *access;
  uint32_t flags;
} falx_requirement;

/* The runtime copies or retains what it needs before falx_queue_submit returns. */
typedef struct falx_command {
  uint32_t struct_size;
  falx_command_kind kind;
  falx_event *const *dependencies; /* none is null */
  size_t dependency_count;
  const falx_requirement *requirements; /* one buffer may come several times */
  size_t requirement_count;
  /* Destroyed once the command is complete, and for a host task before its event is. */
  falx_owned owned;
  /* The structure that goes with `kind`, such as a falx_launch_command, if there is one. */
  const void *details;
} falx_command;

/* Never waits for other commands. `event` may be null. */
FALX_API falx_error *falx_queue_submit(falx_queue *queue, const falx_command *command,
                                       falx_event **event);

/* A barrier whose event has one time, even on a queue without profiling: when the device reached
 * it. */
FALX_API falx_error *falx_queue_submit_tag(falx_queue *queue, falx_event **event);
/* For in-order queues. `event` becomes that of the last command, or null if there is none. */
FALX_API falx_error *falx_queue_last_event(falx_queue *queue, falx_event **event);
/* For in-order queues. The next command or wait follows `event`, unless another is set first. */
FALX_API falx_error *falx_queue_set_external_event(falx_queue *queue, falx_event *event);

/* The values of sycl::info::event_command_status. */
typedef enum falx_event_state {
  FALX_EVENT_SUBMITTED,
  FALX_EVENT_RUNNING,
  FALX_EVENT_COMPLETE,
  FALX_EVENT_RECORDED /* none of those: a graph took the command */
} falx_event_state;

typedef enum falx_event_moment {
  FALX_MOMENT_SUBMIT,
  FALX_MOMENT_START,
  FALX_MOMENT_END
} falx_event_moment;

/* A default-constructed sycl::event: complete, and of no queue. */
FALX_API void falx_event_create(falx_event **event);
/* A failed command completes, and its error is asynchronous. */
FALX_API falx_error *falx_event_wait(falx_event *event);
FALX_API falx_event_state falx_event_status(falx_event *event);
/* The device of the event's queue, or null. */
FALX_API falx_device *falx_event_device(const falx_event *event);
/* As falx_queue_throw_asynchronous, for the event's queue, even once that is destroyed. */
FALX_API void falx_event_throw_asynchronous(falx_event *event);
FALX_API falx_error *falx_event_time(falx_event *event, falx_event_moment moment,
                                     uint64_t *nanoseconds);
/* Visits the events that this one directly waits for. Complete ones may be left out. */
FALX_API void falx_event_wait_list(falx_event *event, void (*visit)(void *state, falx_event *each),
                                   void *state);

#ifdef __cplusplus
}
#endif
#endif
