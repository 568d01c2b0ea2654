# CPack runs this on the package's files, so that shells, CMake and pkg-config find /usr/lib/falx.

set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
file(MAKE_DIRECTORY "${usr}/bin" "${usr}/lib/cmake" "${usr}/share/doc")

file(GLOB tools RELATIVE "${usr}/lib/falx/bin" "${usr}/lib/falx/bin/*")
foreach(tool ${tools})
  file(CREATE_LINK ../lib/falx/bin/${tool} "${usr}/bin/${tool}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../falx/lib/cmake/Falx "${usr}/lib/cmake/Falx" SYMBOLIC)
file(CREATE_LINK ../../lib/falx/share/doc/falx "${usr}/share/doc/falx" SYMBOLIC)

# pkg-config takes paths from where it found the file, so a link would mislead it.
file(READ "${usr}/lib/falx/lib/pkgconfig/falx.pc" text)
string(REPLACE "{pcfiledir}/../.." "{pcfiledir}/../falx" text "${text}")
file(WRITE "${usr}/lib/pkgconfig/falx.pc" "${text}")
