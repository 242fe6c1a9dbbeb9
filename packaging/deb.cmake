# `cpack` in a build folder makes the .deb.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "the kingest authors" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "kingest downloads a competition or dataset, unzips it, types its columns exactly,
and writes zstd-compressed Parquet and a report. This package holds the
program, the C library and its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg-shlibdeps sees neither what is loaded on first use nor what TLS needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "ca-certificates, libcurl4t64 | libcurl4, libarchive13t64 | libarchive13")
include(CPack)
