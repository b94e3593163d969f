cmake_minimum_required(VERSION 3.16)
project(lockframe_examples C)

find_package(lockframe 0.2 REQUIRED)

add_executable(match match.c)
target_link_libraries(match PRIVATE lockframe::lockframe)

add_executable(checksum checksum.c)
target_link_libraries(checksum PRIVATE lockframe::shared)
