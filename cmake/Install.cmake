# Installation and the Debian package. Every part finds the others by relative path.

set(installed falx falx-compiler falx-plugin falx++ falx-info falx-inspect)
set_target_properties(${installed} falx-compile-worker PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib
  INSTALL_RPATH_USE_LINK_PATH ON)

# The build tree gets these too, so it serves as an installation.
include(CMakePackageConfigHelpers)
set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
write_basic_package_version_file(${lib}/cmake/Falx/FalxConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/package/FalxConfig.cmake ${lib}/cmake/Falx/ COPYONLY)
configure_file(cmake/package/launch.sh ${lib}/cmake/Falx/ COPYONLY)
configure_file(cmake/package/falx.pc.in ${lib}/pkgconfig/falx.pc @ONLY)

# -isystem /usr/include would come before the C++ library's headers, and break them.
install(CODE [[
  if(CMAKE_INSTALL_PREFIX MATCHES "^/usr/*$")
    message(FATAL_ERROR "Falx cannot be installed straight into /usr; use --prefix /usr/lib/falx")
  endif()]])
install(TARGETS ${installed} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS falx-compile-worker DESTINATION lib)
install(DIRECTORY runtime/include DESTINATION .)
install(DIRECTORY ${lib}/cmake ${lib}/pkgconfig DESTINATION lib)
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
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
