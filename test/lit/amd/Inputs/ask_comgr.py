#!/usr/bin/env python3
"""Prints what ROCm's code object manager reads from a code object, and fails if it refuses it."""

import ctypes
import ctypes.util
import sys
from pathlib import Path

EXECUTABLE = 8  # AMD_COMGR_DATA_KIND_EXECUTABLE
comgr = ctypes.CDLL(ctypes.util.find_library("amd_comgr"))


def call(name: str, *arguments: object) -> None:
    if status := getattr(comgr, f"amd_comgr_{name}")(*arguments):
        sys.exit(f"amd_comgr_{name} failed with status {status}")


def main() -> None:
    code = Path(sys.argv[1]).read_bytes()
    data, metadata, kernels = ctypes.c_uint64(), ctypes.c_uint64(), ctypes.c_uint64()
    call("create_data", EXECUTABLE, ctypes.byref(data))
    call("set_data", data, ctypes.c_size_t(len(code)), code)

    size = ctypes.c_size_t()
    call("get_data_isa_name", data, ctypes.byref(size), None)
    name = ctypes.create_string_buffer(size.value)
    call("get_data_isa_name", data, ctypes.byref(size), name)
    print(name.value.decode())

    call("get_data_metadata", data, ctypes.byref(metadata))
    call("metadata_lookup", metadata, b"amdhsa.kernels", ctypes.byref(kernels))
    call("get_metadata_list_size", kernels, ctypes.byref(size))
    print(size.value, "kernels")


if __name__ == "__main__":
    main()
