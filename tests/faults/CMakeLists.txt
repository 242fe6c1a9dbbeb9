# The linker sends our calls of each function that inject.c wraps to its wrapper there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS inject.c)
file(READ inject.c source)
string(REGEX MATCHALL "\nWRAP\\([a-zA-Z0-9_]+" wraps "${source}")
list(TRANSFORM wraps REPLACE ".*\\(" "LINKER:--wrap=")

add_executable(test_faults test_faults.c inject.c scenes.c)
target_link_libraries(test_faults PRIVATE test_support ingest_objects)
target_link_options(test_faults PRIVATE ${wraps})
add_test(NAME test_faults COMMAND test_faults)
