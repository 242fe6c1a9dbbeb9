pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS unit/support/*.c)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC unit ${PROJECT_SOURCE_DIR}/libingest)
target_link_libraries(test_support PUBLIC ingest_objects PkgConfig::CMOCKA PkgConfig::LOADED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support ingest_objects)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(faults)
add_subdirectory(fuzz)
