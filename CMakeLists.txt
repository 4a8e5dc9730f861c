cmake_minimum_required(VERSION 3.20)
project(lodbench VERSION 0.1.0 LANGUAGES C)

option(LODBENCH_TESTS "Build the tests, if cmocka is installed" ON)
option(LODBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(LODBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # Fused multiply-adds would make meshes, and so work hashes, depend on the compiler's choices.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  set(LODBENCH_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
      $<$<BOOL:${LODBENCH_WERROR}>:-Werror>)
  if(LODBENCH_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
  endif()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_package(meshoptimizer CONFIG REQUIRED)

add_subdirectory(lod)
add_subdirectory(generators)
add_subdirectory(bench)

if(LODBENCH_TESTS)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
