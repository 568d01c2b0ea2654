// liboffload's functions over the fake HIP library. They have the real header's types and numbers,
// and refuse what the real AMD plugin would block on or get wrong.
#pragma GCC visibility push(default)
#include <offload/OffloadAPI.h>
#pragma GCC visibility pop

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

extern "C" {
int hipSetDevice(int);
int hipMalloc(void **, size_t);
int hipHostMalloc(void **, size_t, unsigned);
int hipPointerGetAttributes(int *, const void *);
int hipFree(void *);
int hipHostFree(void *);
int hipMemcpyAsync(void *, const void *, size_t, int, void *);
int hipMemsetD32Async(void *, uint32_t, size_t, void *);
int hipModuleLoadData(void *, const void *);
int hipModuleUnload(void *);
int hipModuleGetFunction(void *, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, const void **);
int hipLaunchHostFunc(void *, void (*)(void *), void *);
int hipStreamCreateWithPriority(void *, unsigned, int);
int hipStreamDestroy(void *);
int hipStreamQuery(void *);
int hipGetStreamDeviceId(void *);
int hipStreamWaitEvent(void *, void *, unsigned);
int hipEventCreateWithFlags(void *, unsigned);
int hipEventRecord(void *, void *);
int hipEventDestroy(void *);
}

struct ol_platform_impl_t {
  ol_platform_backend_t Plugin;
};
struct ol_device_impl_t {
  ol_platform_handle_t Platform;
  int Number;
};
struct ol_program_impl_t {
  void *Module;
  int Device;
};
struct ol_event_impl_t {
  void *Event;
  int Device;
};

namespace {

/// With FAKE_OFFLOAD_OPENS_HSA set, opens the HSA runtime and closes it at exit, as the real
/// library does. The real HSA runtime's threads still run then.
struct HsaRuntime {
  static constexpr const char *Name = "libhsa-runtime64.so";
  void *const Opened = std::getenv("FAKE_OFFLOAD_OPENS_HSA") ? ::dlopen(Name, RTLD_NOW) : nullptr;

  ~HsaRuntime() {
    if (!Opened)
      return;
    ::dlclose(Opened);
    std::fprintf(stderr, "fake liboffload: the HSA runtime is %s at exit\n",
                 ::dlopen(Name, RTLD_NOW | RTLD_NOLOAD) ? "still mapped" : "unmapped");
  }
};

ol_platform_impl_t Amd{OL_PLATFORM_BACKEND_AMDGPU}, Host{OL_PLATFORM_BACKEND_HOST};
ol_device_impl_t Devices[] = {{&Host, -1}, {&Amd, 0}, {&Amd, 1}};

ol_result_t refuse(const char *Reason) {
  thread_local ol_error_struct_t Error;
  Error = {OL_ERRC_INVALID_ARGUMENT, Reason};
  return &Error;
}

ol_result_t check(int Code) { return Code == 0 ? OL_SUCCESS : refuse("the fake HIP refused"); }

template <typename T> ol_result_t answer(size_t Room, void *Out, const T &Value) {
  if (Room < sizeof Value)
    return refuse("the answer does not fit");
  std::memcpy(Out, &Value, sizeof Value);
  return OL_SUCCESS;
}

} // namespace

ol_result_t olInit() {
  static const HsaRuntime Hsa;
  return OL_SUCCESS;
}

ol_result_t olIterateDevices(ol_device_iterate_cb_t Visit, void *State) {
  for (ol_device_impl_t &Each : Devices)
    Visit(&Each, State);
  return OL_SUCCESS;
}

ol_result_t olGetPlatformInfo(ol_platform_handle_t Platform, ol_platform_info_t What, size_t Room,
                              void *Out) {
  return What == OL_PLATFORM_INFO_BACKEND ? answer(Room, Out, Platform->Plugin) : refuse("unknown");
}

ol_result_t olGetDeviceInfo(ol_device_handle_t Device, ol_device_info_t What, size_t Room,
                            void *Out) {
  switch (What) {
  case OL_DEVICE_INFO_PLATFORM:
    return answer<void *>(Room, Out, Device->Platform);
  case OL_DEVICE_INFO_NAME:
    return answer(Room, Out, "gfx942");
  case OL_DEVICE_INFO_PRODUCT_NAME:
    return answer(Room, Out, "Fake AMD GPU");
  case OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
    return answer(Room, Out, uint32_t{1024});
  case OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE_PER_DIMENSION:
    return answer(Room, Out, ol_dimensions_t{1024, 1024, 1024});
  case OL_DEVICE_INFO_NUM_COMPUTE_UNITS:
    return answer(Room, Out, uint32_t{304});
  case OL_DEVICE_INFO_MAX_CLOCK_FREQUENCY:
  case OL_DEVICE_INFO_MEMORY_CLOCK_RATE:
    return answer(Room, Out, uint32_t{2100});
  case OL_DEVICE_INFO_GLOBAL_MEM_SIZE:
    return answer(Room, Out, uint64_t{1} << 30);
  case OL_DEVICE_INFO_WORK_GROUP_LOCAL_MEM_SIZE:
    return answer(Room, Out, uint64_t{64} << 10);
  default:
    return refuse("unknown");
  }
}

ol_result_t olMemAlloc(ol_device_handle_t Device, ol_alloc_type_t Type, size_t Bytes, void **Out) {
  hipSetDevice(Device->Number);
  return check(Type == OL_ALLOC_TYPE_DEVICE ? hipMalloc(Out, Bytes) : hipHostMalloc(Out, Bytes, 0));
}

ol_result_t olMemFree(void *Address) {
  int Attributes[2] = {};
  hipPointerGetAttributes(Attributes, Address);
  return check(Attributes[0] == /*hipMemoryTypeHost*/ 1 ? hipHostFree(Address) : hipFree(Address));
}

ol_result_t olMemcpy(ol_queue_handle_t Queue, void *To, ol_device_handle_t Target, const void *From,
                     ol_device_handle_t Source, size_t Bytes) {
  if ((Source->Platform == &Host ? Target : Source)->Number != hipGetStreamDeviceId(Queue))
    return refuse("the copy would run on the host, or on another device than its queue's");
  if (Bytes >= 1 << 20)
    return refuse("such a copy blocks");
  return check(hipMemcpyAsync(To, From, Bytes, /*hipMemcpyDefault*/ 4, Queue));
}

ol_result_t olMemFill(ol_queue_handle_t Queue, void *To, size_t PatternBytes, const void *Pattern,
                      size_t Bytes) {
  if (4 % PatternBytes != 0 || Bytes % 4 != 0)
    return refuse("such a fill reads its pattern after the call");
  uint32_t Word = 0;
  for (size_t Offset = 0; Offset < sizeof Word; Offset += PatternBytes)
    std::memcpy(reinterpret_cast<char *>(&Word) + Offset, Pattern, PatternBytes);
  return check(hipMemsetD32Async(To, Word, Bytes / 4, Queue));
}

ol_result_t olCreateProgram(ol_device_handle_t Device, const void *Code, size_t,
                            ol_program_handle_t *Out) {
  void *Module = nullptr;
  hipSetDevice(Device->Number);
  const int Outcome = hipModuleLoadData(static_cast<void *>(&Module), Code);
  *Out = Outcome == 0 ? new ol_program_impl_t{Module, Device->Number} : nullptr;
  return check(Outcome);
}

ol_result_t olDestroyProgram(ol_program_handle_t Program) {
  const int Outcome = hipModuleUnload(Program->Module);
  delete Program;
  return check(Outcome);
}

ol_result_t olGetSymbol(ol_program_handle_t Program, const char *Name, ol_symbol_kind_t Kind,
                        ol_symbol_handle_t *Out) {
  hipSetDevice(Program->Device);
  return check(Kind != OL_SYMBOL_KIND_KERNEL ||
               hipModuleGetFunction(static_cast<void *>(Out), Program->Module, Name));
}

ol_result_t olLaunchKernel(ol_queue_handle_t Queue, ol_device_handle_t Device,
                           ol_symbol_handle_t Kernel, const void *Parameters, size_t Bytes,
                           const ol_kernel_launch_size_args_t *Sizes) {
  const auto Key = [](uintptr_t Number) { return reinterpret_cast<void *>(Number); };
  const void *Packed[] = {Key(1), Parameters, Key(2), &Bytes, Key(3)};
  const ol_dimensions_t Groups = Sizes->NumGroups, Threads = Sizes->GroupSize;
  hipSetDevice(Device->Number);
  return check(hipModuleLaunchKernel(Kernel, Groups.x, Groups.y, Groups.z, Threads.x, Threads.y,
                                     Threads.z, Sizes->DynSharedMemory, Queue, nullptr, Packed));
}

ol_result_t olLaunchHostFunction(ol_queue_handle_t Queue, ol_host_function_cb_t Run, void *State) {
  return check(hipLaunchHostFunc(Queue, Run, State));
}

ol_result_t olCreateQueue(ol_device_handle_t Device, ol_queue_handle_t *Out) {
  hipSetDevice(Device->Number);
  return check(hipStreamCreateWithPriority(static_cast<void *>(Out), /*NonBlocking*/ 1, 0));
}

ol_result_t olDestroyQueue(ol_queue_handle_t Queue) { return check(hipStreamDestroy(Queue)); }

ol_result_t olGetQueueInfo(ol_queue_handle_t Queue, ol_queue_info_t What, size_t Room, void *Out) {
  return What == OL_QUEUE_INFO_EMPTY ? answer(Room, Out, hipStreamQuery(Queue) == 0)
                                     : refuse("unknown");
}

ol_result_t olCreateEvent(ol_queue_handle_t Queue, ol_event_handle_t *Out) {
  ol_event_impl_t &Made = *(*Out = new ol_event_impl_t{nullptr, hipGetStreamDeviceId(Queue)});
  hipSetDevice(Made.Device);
  return check(hipEventCreateWithFlags(static_cast<void *>(&Made.Event), 0) ||
               hipEventRecord(Made.Event, Queue));
}

ol_result_t olDestroyEvent(ol_event_handle_t Event) {
  const int Outcome = hipEventDestroy(Event->Event);
  delete Event;
  return check(Outcome);
}

ol_result_t olWaitEvents(ol_queue_handle_t Queue, ol_event_handle_t *Events, size_t Count) {
  if (Events[0]->Device != hipGetStreamDeviceId(Queue))
    return refuse("waiting for another GPU's event crashes");
  return check(Count != 1 || hipStreamWaitEvent(Queue, Events[0]->Event, 0));
}

ol_result_t olSyncQueue(ol_queue_handle_t) { return refuse("a wait locks the queue"); }
ol_result_t olSyncEvent(ol_event_handle_t) { return refuse("a wait locks the queue"); }
ol_result_t olGetEventInfo(ol_event_handle_t, ol_event_info_t, size_t, void *) {
  return refuse("every event is reported as complete");
}
