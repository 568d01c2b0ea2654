# Installation and the Debian package. Every part finds the others by relative path.

set(installed falx falx-mvec falx-compiler falx-plugin falx++ falx-info falx-inspect)
set_target_properties(${installed} falx-compile-worker PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib
  INSTALL_RPATH_USE_LINK_PATH ON)
if(FALX_CONDA)
  # CMake leaves out link paths that are inside the build folder.
  set_property(TARGET falx-compiler falx-plugin falx-inspect falx-compile-worker
               APPEND PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIR})
  foreach(name ${FALX_BUNDLED_LIBRARIES})
    file(REAL_PATH ${FALX_CONDA}/lib/${name} library)
    install(FILES ${library} DESTINATION lib RENAME ${name})
  endforeach()
  install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libstdc++.so DESTINATION lib)
endif()

# The build tree gets these too, so it serves as an installation.
include(CMakePackageConfigHelpers)
set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
write_basic_package_version_file(${lib}/cmake/Falx/FalxConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/package/FalxConfig.cmake ${lib}/cmake/Falx/ COPYONLY)
configure_file(cmake/package/launch.sh ${lib}/cmake/Falx/ COPYONLY)
configure_file(cmake/package/falx.pc.in ${lib}/pkgconfig/falx.pc @ONLY)

# For build systems that look for DPC++ by name. Nothing finds this folder unless it is told to.
set(dpcpp ${PROJECT_BINARY_DIR}/dpcpp)
file(REMOVE_RECURSE ${dpcpp})
file(MAKE_DIRECTORY ${dpcpp}/bin ${dpcpp}/lib/cmake/IntelSYCL)
foreach(name icpx icx clang++ clang)
  file(CREATE_LINK ../../bin/falx++ ${dpcpp}/bin/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../include ${dpcpp}/include SYMBOLIC)
foreach(name libsycl.so libfalx.so.1)
  file(CREATE_LINK ../../lib/libfalx.so.1 ${dpcpp}/lib/${name} SYMBOLIC)
endforeach()
configure_file(cmake/package/IntelSYCLConfig.cmake ${dpcpp}/lib/cmake/IntelSYCL/ COPYONLY)

# -isystem /usr/include would come before the C++ library's headers, and break them.
install(CODE [[
  if(CMAKE_INSTALL_PREFIX MATCHES "^/usr/*$")
    message(FATAL_ERROR "Falx cannot be installed straight into /usr; use --prefix /usr/lib/falx")
  endif()]])
install(TARGETS ${installed} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS falx-compile-worker DESTINATION lib)
install(DIRECTORY runtime/include DESTINATION .)
install(DIRECTORY ${lib}/cmake ${lib}/pkgconfig DESTINATION lib)
install(DIRECTORY ${dpcpp} DESTINATION .)
install(FILES ${lib}/falx.cfg DESTINATION lib)
install(DIRECTORY docs examples DESTINATION share/doc/falx)
install(FILES LICENSE DESTINATION share/doc/falx)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME falx)
set(CPACK_PACKAGE_CONTACT "Falx maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Compiles and runs SYCL programs on AMD GPUs, NVIDIA GPUs and the CPU.")
set(CPACK_PACKAGING_INSTALL_PREFIX /usr/lib/falx)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/SystemLinks.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# dpkg-shlibdeps misses libLLVM where it first finds the development package's link to it.
# clang-tools has offload-arch, which finds the GPUs that a default build is for.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${LLVM_VERSION_MAJOR}, clang-tools-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
