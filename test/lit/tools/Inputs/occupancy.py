"""Reads falx-inspect's JSON, and compares each occupancy with LLVM's for the same resources."""

import json
import re
import subprocess
import sys
from typing import Any


def stand_in(name: str, target: dict[str, Any]) -> str:
    """A kernel that does nothing but claim the target's registers and local memory."""
    size = target["occupancy"]["group_size"]
    return f"""
    define amdgpu_kernel void @{name}() "amdgpu-flat-work-group-size"="{size},{size}"
        "amdgpu-lds-size"="{target["local_bytes"]}" "target-cpu"="{target["arch"]}"
        "target-features"="+wavefrontsize{target["sub_group_size"]}" {{
      call void asm sideeffect "", "~{{v{target["vgprs"] - 1}}}"()
      ret void
    }}"""


def main() -> None:
    kernels = json.load(sys.stdin)["kernels"]
    targets = [each for kernel in kernels for each in kernel["targets"] if "occupancy" in each]
    for arch in sorted({each["arch"] for each in targets}):
        own = [each for each in targets if each["arch"] == arch]
        module = "".join(stand_in(f"kernel{index}", each) for index, each in enumerate(own))
        command = ["llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={arch}"]
        assembly = subprocess.check_output(command, input=module, text=True)
        for each, waves in zip(own, re.findall(r"; Occupancy: (\d+)", assembly), strict=True):
            if each["occupancy"]["waves"] != int(waves):
                sys.exit(f"LLVM has {waves} waves for {each}")
    print("limits:", *sorted({str(each["occupancy"]["limit"]) for each in targets}))


main()
