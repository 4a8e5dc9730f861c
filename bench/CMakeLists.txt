find_package(Threads REQUIRED)
pkg_check_modules(BENCH REQUIRED IMPORTED_TARGET sdl2>=2.0.22 jansson>=2.14 cglm assimp libwebp)
find_program(GLAD glad REQUIRED DOC "The OpenGL loader generator, version 2 (python3-glad)")

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_custom_command(
  OUTPUT ${generated}/glad/src/gl.c ${generated}/glad/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.5 --extensions= --out-path ${generated}/glad c
  VERBATIM)
add_library(glad STATIC ${generated}/glad/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${generated}/glad/include)

file(GLOB embedded CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/scenes/*.json ${PROJECT_SOURCE_DIR}/scripts/charts/* render/shaders/*.glsl)
add_custom_command(
  OUTPUT ${generated}/embedded.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=${generated}/embedded.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${generated}/version.c
          -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  BYPRODUCTS ${generated}/version.c
  VERBATIM)

# Everything but main, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(bench STATIC ${sources} ${generated}/embedded.c ${generated}/version.c)
add_dependencies(bench version)
target_include_directories(bench PUBLIC .)
# Only platform/ sees POSIX. Elsewhere a call to it does not compile.
file(GLOB platform CONFIGURE_DEPENDS platform/*.c)
set_source_files_properties(${platform} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -U_REENTRANT -Werror=implicit-function-declaration)
target_compile_options(bench PRIVATE ${LODBENCH_WARNINGS})
# FLIP's loops have conditions, which compilers vectorise only if floating-point exceptions need not be exact.
set_property(SOURCE quality/flip.c APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
target_link_libraries(bench PUBLIC generators glad PkgConfig::BENCH PkgConfig::STB meshoptimizer::meshoptimizer
                      Threads::Threads m)

add_executable(lodbench cli/main.c)
target_compile_options(lodbench PRIVATE ${LODBENCH_WARNINGS})
target_link_libraries(lodbench PRIVATE bench)
# A plug-in's calls reach the program's own copy of the library, which made the models that it is handed.
target_link_options(lodbench PRIVATE "LINKER:--export-dynamic-symbol=lod_*")
set_target_properties(lodbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
