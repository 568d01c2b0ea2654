/* Stands in for the libraries of ROCTx and NVTX. */
#include <stdio.h>

int roctxRangePushA(const char *name) { return printf("roctx push %s\n", name); }
int roctxRangePop(void) { return puts("roctx pop"); }
int nvtxRangePushA(const char *name) { return printf("nvtx push %s\n", name); }
int nvtxRangePop(void) { return puts("nvtx pop"); }
