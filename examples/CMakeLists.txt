cmake_minimum_required(VERSION 3.22)
project(kingest_example LANGUAGES C)

find_package(kingest 0.1 REQUIRED)

add_executable(ingest ingest.c)
target_link_libraries(ingest PRIVATE kingest::ingest)

add_executable(ingest_static ingest.c)
target_link_libraries(ingest_static PRIVATE kingest::ingest_static)
