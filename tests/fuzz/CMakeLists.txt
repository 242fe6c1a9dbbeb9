# Each fuzz_NAME.c is a program. With KINGEST_FUZZ it is a libFuzzer; otherwise it is a test that
# replays corpus/NAME/.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source} entry.c)
  target_link_libraries(${program} PRIVATE test_support ingest_objects)
  if(KINGEST_FUZZ)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  else()
    string(REPLACE fuzz_ corpus/ corpus ${program})
    file(GLOB inputs CONFIGURE_DEPENDS ${corpus}/*)
    target_sources(${program} PRIVATE replay.c)
    add_test(NAME ${program} COMMAND ${program} ${inputs})
  endif()
endforeach()

target_link_options(fuzz_parquet PRIVATE LINKER:--wrap=ki_crc32)
if(KINGEST_FUZZ)
  # Loops over empty lists add 0 to a null pointer, which only clang objects to.
  target_compile_options(ingest_objects PRIVATE -fno-sanitize=pointer-overflow)
endif()
