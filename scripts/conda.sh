# shellcheck shell=bash
# Installs conda-forge's packages into build/conda, for scripts/setup, which sources this file.

conda_prefix=$PWD/build/conda

# Prints the user's micromamba, mamba or conda. Their shell hooks export the last two variables.
find_conda() {
  local name
  for name in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}"; do
    command -v "$name" && return
  done
  cat >&2 <<'END'
Falx cannot install Debian's packages here, so it needs micromamba, mamba or conda to take Clang 22
from conda-forge, and found none of them. None needs root.
  On a cluster, look for one with: module avail 2>&1 | grep -iE 'conda|mamba|forge'
  Otherwise put micromamba, a single file, on your PATH: https://mamba.readthedocs.io
  If you have Clang, LLVM and LLD 22 with their headers, set FALX_PACKAGES=none.
END
  return 1
}

# conda-forge's Clang builds against a copy of an old glibc, where it finds none of the system's
# libraries. These files make it a compiler for this system, if the system has a C library's headers.
configure_conda_clang() {
  local driver sysroot=/
  [[ -f /usr/include/stdio.h ]] || sysroot='<CFGDIR>/../x86_64-conda-linux-gnu/sysroot'
  for driver in clang clang++; do
    {
      echo "# Written by Falx's scripts/setup."
      echo "--sysroot=$sysroot --gcc-toolchain=<CFGDIR>/.."
      echo "# conda-forge's GNU ld cannot find what the system's libraries, such as MPI, depend on."
      echo '-fuse-ld=lld $-L/usr/local/lib64 $-L/usr/local/lib'
      echo "# Before glibc 2.34, threads and dlopen are in libraries of their own."
      echo '$-lpthread $-ldl'
      echo "# A module may put an older C++ library on LD_LIBRARY_PATH, which must not come first."
      echo '$-Wl,--disable-new-dtags'
    } >"$conda_prefix/bin/x86_64-conda-linux-gnu-$driver.cfg"
  done
  # The tests have this folder on their PATH, where the system's GCC would take these for its own.
  rm -f "$conda_prefix"/bin/{as,ld}
}

# Installs the given packages unless an earlier call did, and says which.
install_conda_packages() {
  local record=$conda_prefix/falx-packages missing=() action=create conda package
  for package in "$@"; do
    grep -qsxF -- "$package" "$record" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  conda=$(find_conda) || return
  if [[ -f $record ]]; then
    action=install
  else
    # What an interrupted installation left, and what a build with another Clang remembers.
    rm -rf "$conda_prefix" build/CMakeCache.txt build/CMakeFiles build/build.ninja
  fi
  echo "Installing from conda-forge into build/conda: ${missing[*]}"
  "$conda" "$action" --yes --quiet --prefix "$conda_prefix" \
    --override-channels --channel conda-forge "$@"
  configure_conda_clang
  printf '%s\n' "$@" >"$record"
}
