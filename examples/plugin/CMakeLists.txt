cmake_minimum_required(VERSION 3.20)
project(sloppy LANGUAGES C)

find_package(lod REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

add_library(sloppy MODULE sloppy.c)
target_link_libraries(sloppy PRIVATE lod::lod meshoptimizer::meshoptimizer)
