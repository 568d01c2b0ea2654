/* What kernels print. A kernel logs raw values and the host formats them, so device code stays
 * small. Stored objects hold these values: an entry kind never changes its meaning. */
#ifndef FALX_LOG_H
#define FALX_LOG_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum falx_log_kind {
  /* Values. A signed one is sign-extended, and a real one is the bits of a double. */
  FALX_LOG_INT16 = 1,
  FALX_LOG_INT32,
  FALX_LOG_INT64,
  FALX_LOG_UNSIGNED,
  FALX_LOG_REAL,
  FALX_LOG_CHARACTER,
  FALX_LOG_BOOLEAN,
  FALX_LOG_POINTER,
  FALX_LOG_TEXT,

  /* A printf format. Its arguments are the work-item's earlier values on FALX_LOG_PRINTF. */
  FALX_LOG_FORMAT,

  /* A stream's manipulators. The first two have a value. */
  FALX_LOG_PRECISION,
  FALX_LOG_WIDTH,
  FALX_LOG_FLUSH,
  FALX_LOG_ENDL,
  FALX_LOG_DEC,
  FALX_LOG_HEX,
  FALX_LOG_OCT,
  FALX_LOG_NOSHOWBASE,
  FALX_LOG_SHOWBASE,
  FALX_LOG_NOSHOWPOS,
  FALX_LOG_SHOWPOS,
  FALX_LOG_FIXED,
  FALX_LOG_SCIENTIFIC,
  FALX_LOG_HEXFLOAT,
  FALX_LOG_DEFAULTFLOAT,
  /* The end of a statement, which undoes its manipulators. */
  FALX_LOG_RESET
} falx_log_kind;

/* The channel of printf. Each stream of a kernel has another. */
enum { FALX_LOG_PRINTF = 0 };

/* The device library defines these, for kernels alone. An entry that does not fit is counted. */
void __falx_log_value(falx_log_kind kind, uint32_t channel, uint64_t value);
void __falx_log_text(falx_log_kind kind, uint32_t channel, const char *text);

#ifdef __cplusplus
}
#endif
#endif
