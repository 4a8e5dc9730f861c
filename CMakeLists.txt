cmake_minimum_required(VERSION 3.20)
project(lodbench VERSION 0.1.0 LANGUAGES C)

# Inside another project, this is the library alone, and it leaves that project's settings and installation be.
string(COMPARE NOTEQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" is_subproject)

option(LODBENCH_LIBRARY_ONLY "Build only the lod library, which needs only meshoptimizer" ${is_subproject})
option(LODBENCH_TESTS "Build the tests, if cmocka is installed" ON)
option(LODBENCH_PACKAGING_TESTS "With the tests, also install, package and clone the project" ON)
option(LODBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(LODBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LODBENCH_FUZZ "Build the libFuzzer programs; needs clang and LODBENCH_SANITIZE" OFF)

if(NOT is_subproject AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(NOT is_subproject)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # Fused multiply-adds would make meshes, and so work hashes, depend on the compiler's choices.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  set(LODBENCH_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
      $<$<BOOL:${LODBENCH_WERROR}>:-Werror>)
  if(LODBENCH_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
  endif()
  if(LODBENCH_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endif()

if(NOT TARGET meshoptimizer::meshoptimizer)
  find_package(meshoptimizer CONFIG REQUIRED)
endif()
add_subdirectory(lod)

if(NOT LODBENCH_LIBRARY_ONLY)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
  add_subdirectory(generators)
  add_subdirectory(bench)
  add_subdirectory(benchmarks)
endif()

# A sanitised library is of no use to a program built without the sanitisers.
if(NOT is_subproject AND NOT LODBENCH_SANITIZE)
  add_subdirectory(packaging)
endif()

if(LODBENCH_TESTS AND NOT LODBENCH_LIBRARY_ONLY)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
