/* Command graphs: building them, from the commands of queues or node by node, and replaying them.
 */
#ifndef FALX_GRAPH_H
#define FALX_GRAPH_H

#include <falx/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These are counted. Releasing a graph's last reference ends its recording. */
typedef struct falx_graph falx_graph;
typedef struct falx_executable falx_executable;

enum falx_graph_flag {
  FALX_GRAPH_ALLOWS_BUFFERS = 1, /* for falx_graph_create */
  FALX_GRAPH_UPDATABLE = 2,      /* for falx_graph_finalize */
  FALX_GRAPH_NO_CYCLE_CHECK = 4, /* for falx_graph_create: leaves cycles to falx_graph_finalize */
  FALX_GRAPH_AFTER_LEAVES = 8    /* for falx_graph_add: follows each node that nothing follows */
};

FALX_API falx_error *falx_graph_create(falx_context *context, falx_device *device, uint32_t flags,
                                       falx_graph **graph);
/* From now on the queue's commands go to the graph, and do not run. */
FALX_API falx_error *falx_graph_begin_recording(falx_graph *graph, falx_queue *queue);
/* A null `queue` means all that record to the graph. */
FALX_API falx_error *falx_graph_end_recording(falx_graph *graph, falx_queue *queue);
FALX_API size_t falx_graph_size(falx_graph *graph);
/* `graph` becomes null if the queue is not recording. */
FALX_API void falx_queue_recording(falx_queue *queue, falx_graph **graph);

FALX_API falx_context *falx_graph_context(const falx_graph *graph);
FALX_API falx_device *falx_graph_device(const falx_graph *graph);

/* A node is known by its index, which counts from 0 in the order of addition. These two fail while
 * a queue records to the graph. The new node follows those in `after`, and what a recorded
 * command would follow through its events and accessors. */
FALX_API falx_error *falx_graph_add(falx_graph *graph, const falx_command *command,
                                    const size_t *after, size_t after_count, uint32_t flags,
                                    size_t *node);
FALX_API falx_error *falx_graph_add_edge(falx_graph *graph, size_t from, size_t to);

/* The values of sycl::ext::oneapi::experimental::node_type. */
typedef enum falx_node_type {
  FALX_NODE_EMPTY,
  FALX_NODE_SUBGRAPH,
  FALX_NODE_KERNEL,
  FALX_NODE_MEMCPY,
  FALX_NODE_MEMSET, /* a fill of USM with one byte */
  FALX_NODE_FILL,
  FALX_NODE_PREFETCH,
  FALX_NODE_ADVISE,
  FALX_NODE_BARRIER,
  FALX_NODE_HOST_TASK,
  FALX_NODE_NATIVE_COMMAND
} falx_node_type;

typedef enum falx_node_side { FALX_NODE_PREDECESSORS, FALX_NODE_SUCCESSORS } falx_node_side;

/* For these two, the graph has the node. */
FALX_API falx_node_type falx_graph_node_type(falx_graph *graph, size_t node);
FALX_API void falx_graph_node_neighbours(falx_graph *graph, size_t node, falx_node_side side,
                                         void (*visit)(void *state, size_t each), void *state);
/* Fails unless a graph that is still alive recorded the event's command. */
FALX_API falx_error *falx_event_node(falx_event *event, falx_graph **graph, size_t *node);
/* Writes a file for Graphviz. */
FALX_API falx_error *falx_graph_print(falx_graph *graph, const char *path, int verbose);

/* The commands recorded so far, ready for FALX_COMMAND_GRAPH. Its release does not wait. */
FALX_API falx_error *falx_graph_finalize(falx_graph *graph, uint32_t flags,
                                         falx_executable **executable);
/* Later replays run the commands of `graph`. */
FALX_API falx_error *falx_executable_update(falx_executable *executable, falx_graph *graph);

#ifdef __cplusplus
}
#endif
#endif
