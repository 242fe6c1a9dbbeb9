# What `cmake --install` installs. Nothing in it names the prefix, so it can be moved.

# pack.sh puts there the libraries that a fresh machine lacks.
set_property(TARGET kingest APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib/kingest")
install(TARGETS kingest)
install(TARGETS ingest ingest_static EXPORT kingest INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/kingest TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kingest)
write_basic_package_version_file(kingestConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/kingestConfigVersion.cmake DESTINATION ${package_folder})
install(EXPORT kingest FILE kingestConfig.cmake NAMESPACE kingest:: DESTINATION ${package_folder})

file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM linked_libraries REPLACE "^[a-z].*" "-l\\0" OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
configure_file(packaging/kingest.pc.in kingest.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/kingest.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(OUTPUT kingest.1 COMMAND kingest __manual man > kingest.1 DEPENDS kingest)
  add_custom_target(man ALL DEPENDS kingest.1)
  install(FILES ${PROJECT_BINARY_DIR}/kingest.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES completions/kingest.bash DESTINATION ${share}/bash-completion/completions RENAME kingest)
install(FILES completions/kingest.zsh DESTINATION ${share}/zsh/site-functions RENAME _kingest)
install(FILES completions/kingest.fish DESTINATION ${share}/fish/vendor_completions.d)

file(GLOB spark_helper CONFIGURE_DEPENDS packaging/spark/*.py)
install(FILES packaging/colab.ipynb ${spark_helper} DESTINATION ${share}/kingest)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
