cmake_minimum_required(VERSION 3.22)
project(kingest VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Kaggle downloads and CSV files to typed Parquet, in one streaming pass")

option(KINGEST_WERROR "Treat warnings as errors" OFF)
option(KINGEST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(KINGEST_TESTS "Build the unit tests (needs cmocka)" OFF)
option(KINGEST_FUZZ "Link the fuzz targets with libFuzzer (see tests/fuzz/run.sh)" OFF)
option(KINGEST_ISAL "Inflate with ISA-L when it is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(GNUInstallDirs)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat-security)
# Exact decimals need every operation rounded as it is written.
add_compile_options(-ffp-contract=off)
if(KINGEST_WERROR)
  add_compile_options(-Werror)
endif()
if(KINGEST_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
set(linked_modules libcjson zlib libzstd)
if(KINGEST_ISAL)
  pkg_check_modules(ISAL libisal)
endif()
if(KINGEST_ISAL AND ISAL_FOUND)
  list(APPEND linked_modules libisal)
  add_compile_definitions(KI_HAVE_ISAL="${ISAL_VERSION}")
endif()
# One at a time, since each may be under a prefix of its own.
foreach(module IN LISTS linked_modules)
  pkg_check_modules(${module} REQUIRED ${module})
  list(APPEND linked_libraries ${${module}_LINK_LIBRARIES})
  list(APPEND library_folders ${${module}_LIBRARY_DIRS})
  include_directories(SYSTEM ${${module}_INCLUDE_DIRS})
endforeach()
# These are not linked: libingest/source/libraries.c loads them on first use.
pkg_check_modules(LOADED REQUIRED IMPORTED_TARGET libcurl libarchive)
include_directories(SYSTEM ${LOADED_INCLUDE_DIRS})
list(APPEND linked_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)

list(APPEND library_folders ${LOADED_LIBRARY_DIRS})
list(REMOVE_ITEM library_folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
list(APPEND CMAKE_INSTALL_RPATH ${library_folders})
# Otherwise CMake pads a built file's RUNPATH with empty entries, which mean the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Lets the target's sources `#include "NAME.inc"`, a list of the bytes of each file that matches.
function(embed target)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(path IN LISTS files)
    get_filename_component(name ${path} NAME)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "${bytes}\n")
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()

# Compiled once; the command and the unit tests link the objects, C users one of the libraries.
file(GLOB library_sources CONFIGURE_DEPENDS libingest/*/*.c)
add_library(ingest_objects OBJECT ${library_sources})
target_include_directories(ingest_objects PUBLIC include PRIVATE libingest)
target_compile_definitions(ingest_objects PRIVATE KINGEST_VERSION="${PROJECT_VERSION}")
target_link_libraries(ingest_objects PUBLIC ${linked_libraries})
embed(ingest_objects libingest/report/*.html libingest/report/*.css)

add_library(ingest SHARED $<TARGET_OBJECTS:ingest_objects>)
set_target_properties(ingest PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
add_library(ingest_static STATIC $<TARGET_OBJECTS:ingest_objects>)
set_target_properties(ingest_static PROPERTIES OUTPUT_NAME ingest)
foreach(library ingest ingest_static)
  target_link_libraries(${library} PRIVATE ${linked_libraries})
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

file(GLOB command_sources CONFIGURE_DEPENDS cmd/*.c)
add_executable(kingest ${command_sources})
target_link_libraries(kingest PRIVATE ingest_objects)
embed(kingest completions/*)

include(packaging/install.cmake)
include(packaging/deb.cmake)

if(KINGEST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
