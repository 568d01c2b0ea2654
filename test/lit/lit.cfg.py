"""Configures lit for Falx. docs/internals/testing.md lists the substitutions."""

import ctypes.util
import os
import shutil
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

# A test that hangs is stopped, and fails.
lit_config.maxIndividualTestTime = 600

config.name = "Falx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.falx_build, "test", "lit")

llvm_root: str = os.path.dirname(config.llvm_tools)
# conda-forge keeps FileCheck and its fellows apart.
test_tools: str = os.path.join(llvm_root, "libexec", "llvm")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.falx_build, "bin"), config.llvm_tools, test_tools, os.environ["PATH"]]
)
config.environment["FALX_CACHE_DIR"] = os.path.join(config.test_exec_root, "cache")
config.environment["FALX_DEVICE"] = os.environ.get("FALX_DEVICE", "cpu")

config.available_features.update(filter(shutil.which, ["dpkg-shlibdeps", "g++", "mpirun", "ptxas"]))
if config.conda:
    config.available_features.add("conda")
if os.path.exists(os.path.join(llvm_root, "include", "offload", "OffloadAPI.h")):
    config.available_features.add("liboffload")
if ctypes.util.find_library("amd_comgr"):
    config.available_features.add("comgr")

support: str = os.path.join(config.test_source_root, "Inputs")
# Clang's device pass alone, as input for falx-device-compile.
device_pass: str = " ".join(
    ["clang -cc1 -fsycl-is-device -triple amdgcn-amd-amdhsa -aux-triple x86_64-pc-linux-gnu"]
    + ["-fgnuc-version=4.2.1 -O2 -disable-llvm-passes -emit-llvm -o -"]
    + [f"-I{support} -I{config.falx_source}/runtime/include"]
    + [f"-internal-isystem {folder}" for folder in config.system_headers.split(";")]
)
config.substitutions += [
    ("%device_pass", device_pass),
    ("%falx_source", config.falx_source),
    ("%falx_build", config.falx_build),
    ("%falx", f"falx++ -Wall -Wextra -Werror -I{support}"),
]
