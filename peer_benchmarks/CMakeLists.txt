# The library against meshoptimizer and memcpy. scripts/targets runs it; it is no test, and is not installed.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lodpeers ${sources})
target_include_directories(lodpeers PRIVATE ${PROJECT_SOURCE_DIR}/lod/src)
target_compile_options(lodpeers PRIVATE ${LODBENCH_WARNINGS})
target_link_libraries(lodpeers PRIVATE bench)
