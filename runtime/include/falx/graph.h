/* Command graphs: recording the commands of queues, and replaying them. */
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
  FALX_GRAPH_UPDATABLE = 2       /* for falx_graph_finalize */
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

/* The commands recorded so far, ready for FALX_COMMAND_GRAPH. Its release does not wait. */
FALX_API falx_error *falx_graph_finalize(falx_graph *graph, uint32_t flags,
                                         falx_executable **executable);
/* Later replays run the commands of `graph`. */
FALX_API falx_error *falx_executable_update(falx_executable *executable, falx_graph *graph);

#ifdef __cplusplus
}
#endif
#endif
