cmake_minimum_required(VERSION 3.18)
project(kingest VERSION 0.1.0 LANGUAGES C)

option(KINGEST_WERROR "Treat warnings as errors" OFF)
option(KINGEST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(KINGEST_TESTS "Build the unit tests (needs cmocka)" OFF)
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
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET libcurl libarchive libcjson zlib libzstd)
if(KINGEST_ISAL)
  pkg_check_modules(ISAL IMPORTED_TARGET libisal)
endif()

# Compiled once; the command and the unit tests link the objects, C users the shared library.
file(GLOB library_sources CONFIGURE_DEPENDS libingest/*/*.c)
add_library(ingest_objects OBJECT ${library_sources})
target_include_directories(ingest_objects PUBLIC include PRIVATE libingest)
target_compile_definitions(ingest_objects PRIVATE KINGEST_VERSION="${PROJECT_VERSION}")
target_link_libraries(ingest_objects PUBLIC PkgConfig::LIBS Threads::Threads m)
if(KINGEST_ISAL AND ISAL_FOUND)
  target_compile_definitions(ingest_objects PRIVATE KI_HAVE_ISAL)
  target_link_libraries(ingest_objects PUBLIC PkgConfig::ISAL)
endif()

add_library(ingest SHARED)
target_link_libraries(ingest PRIVATE ingest_objects)
target_include_directories(ingest INTERFACE include)
set_target_properties(ingest PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

file(GLOB command_sources CONFIGURE_DEPENDS cmd/*.c)
add_executable(kingest ${command_sources})
target_link_libraries(kingest PRIVATE ingest_objects)

install(TARGETS kingest ingest)
install(DIRECTORY include/kingest TYPE INCLUDE)

if(KINGEST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
