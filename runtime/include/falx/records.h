/* What a compiled object tells the runtime about its kernels. These records are stored in users'
 * objects: a field never moves or changes its meaning. docs/internals/formats.md describes them. */
#ifndef FALX_RECORDS_H
#define FALX_RECORDS_H

#include <stddef.h>
#include <stdint.h>

#define FALX_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

enum { FALX_RECORD_VERSION = 2 };

enum falx_kernel_kind {
  FALX_KERNEL_SINGLE_TASK,
  FALX_KERNEL_RANGE,
  FALX_KERNEL_ND_RANGE,
  /* Submitted as an nd-range kernel is. It is compiled and run as one whose work-groups have one
   * physical work-item, so the device compiler and the back ends never see this kind. */
  FALX_KERNEL_HIERARCHICAL
};

/* The parts of a kernel's argument that the runtime must know about. */
enum falx_slot_kind { FALX_SLOT_ACCESSOR, FALX_SLOT_LOCAL_ACCESSOR, FALX_SLOT_SCRATCH };

/* The runtime sets `data` to the device's copy of the first byte of the buffer or sub-buffer.
 * `access` is null in an empty accessor. */
typedef struct falx_accessor_slot {
  void *data;
  struct falx_access *access;
} falx_accessor_slot;

/* Marks a local accessor. The handler chooses `offset`, into the launch's local memory. */
typedef struct falx_local_slot {
  uint32_t offset;
  uint32_t size;
} falx_local_slot;

/* The runtime sets `data` to `size` bytes of device memory, aligned to FALX_SCRATCH_HEADER, that
 * no concurrent kernel uses. Its first FALX_SCRATCH_HEADER bytes are zero, and the kernel must
 * leave them so. A kernel has at most one such slot. */
typedef struct falx_scratch_slot {
  void *data;
  uint64_t size;
} falx_scratch_slot;
enum { FALX_SCRATCH_HEADER = 256 };

typedef struct falx_slot_record {
  uint32_t kind;   /* falx_slot_kind */
  uint32_t offset; /* into the argument */
} falx_slot_record;

/* This has no size and cannot grow. New facts go in falx_kernel_extension. */
typedef struct falx_kernel_record {
  /* The mangled kernel name type, "_ZTS...". Every image lists the kernel under it. */
  const char *name;
  struct falx_module_record *module;
  const falx_slot_record *slots;
  uint32_t slot_count;
  uint32_t argument_size;
  uint8_t kind; /* falx_kernel_kind */
  uint8_t dimensions;
  /* Whether the name has internal linkage, so that another object's is another kernel. */
  uint8_t is_file_local;
  /* From [[sycl::reqd_sub_group_size]], or 0. */
  uint8_t sub_group_size;
  /* From [[sycl::reqd_work_group_size]], by axis, or all 0. */
  uint32_t group_size[3];
  /* Bit i is set if the kernel needs the falx_aspect with value i, for i below 64. */
  uint64_t required_aspects;
  /* A hash of the function object's type, which tells two bodies under one name apart. */
  uint64_t body_hash;
} falx_kernel_record;

/* The rest of a kernel's record. New fields are appended, and a reader takes those that lie beyond
 * `struct_size` for zero. */
typedef struct falx_kernel_extension {
  uint32_t struct_size;
  /* The falx_aspect values from 64 on that the kernel needs. */
  uint32_t aspect_count;
  const uint32_t *aspects;
} falx_kernel_extension;

/* One LLVM offload binary. It holds no kernels outside the given run of the module's. */
typedef struct falx_image_record {
  const unsigned char *data;
  uint64_t size;
  uint32_t first_kernel;
  uint32_t kernel_count;
} falx_image_record;

/* A device_global. Its host object starts with the initial value. At the next multiple of 8 bytes
 * comes a uint64_t that is zero in the object, and the runtime's to use. */
typedef struct falx_global_record {
  const char *name; /* as images list it */
  void *value;
  uint64_t size;
  uint64_t alignment;
} falx_global_record;

/* One translation unit. The object keeps this record writable. */
typedef struct falx_module_record {
  uint32_t version; /* FALX_RECORD_VERSION, first in every version */
  uint32_t kernel_count;
  /* Zero in the object, and the runtime's to use. */
  void *runtime_state[4];
  const falx_kernel_record *kernels;
  const falx_image_record *images;
  uint64_t image_count;
  /* The main source file, for messages. */
  const char *source;
  /* The __dso_handle of the executable or shared library that holds the object. */
  const void *library;
  /* Those that the object's device code uses, wherever they are defined. */
  const falx_global_record *globals;
  uint64_t global_count;

  /* Version 1 ends here. From version 2 on the record grows as falx_kernel_extension does, and
   * the version rises only if an older runtime would run the module wrongly. */
  uint64_t struct_size;
  /* One for each kernel, each `struct_size` of the first long. Null if all would be zero. */
  const falx_kernel_extension *kernel_extensions;
} falx_module_record;

/* Called by the object's first constructor and last destructor. Registering parses nothing. */
FALX_API void falx_register_module(falx_module_record *module);
FALX_API void falx_unregister_module(falx_module_record *module);

#ifdef __cplusplus
}
#endif
#endif
