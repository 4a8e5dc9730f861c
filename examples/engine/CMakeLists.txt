cmake_minimum_required(VERSION 3.20)
project(engine LANGUAGES C)

find_package(lod 0.1 REQUIRED)
add_executable(engine engine.c)
target_link_libraries(engine PRIVATE lod::lod m)
