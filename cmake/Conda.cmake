# Builds with the conda-forge environment FALX_CONDA, which scripts/setup makes. This is read before
# project().

set(CMAKE_C_COMPILER ${FALX_CONDA}/bin/clang)
set(CMAKE_CXX_COMPILER ${FALX_CONDA}/bin/clang++)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${FALX_CONDA}/include)
list(PREPEND CMAKE_PREFIX_PATH ${FALX_CONDA})
# glibc 2.28, so that what is built runs on RHEL 8 and on all that is newer.
set(CMAKE_SYSROOT ${FALX_CONDA}/x86_64-conda-linux-gnu/sysroot)

# The system's C++ library may be too old for Falx, while conda-forge's is new enough for the
# system's HIP and MPI too. So it goes beside libfalx.so, where programs look first. The rest of
# conda's libraries stay out of their sight.
set(FALX_BUNDLED_LIBRARIES libstdc++.so.6 libgcc_s.so.1 libomp.so)
set(lib ${CMAKE_CURRENT_BINARY_DIR}/lib)
file(MAKE_DIRECTORY ${lib})
foreach(name ${FALX_BUNDLED_LIBRARIES})
  file(CREATE_LINK ${FALX_CONDA}/lib/${name} ${lib}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK libstdc++.so.6 ${lib}/libstdc++.so SYMBOLIC)
link_directories(${lib})
