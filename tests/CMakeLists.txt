file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE LODBENCH_PROGRAM="$<TARGET_FILE:lodbench>"
                                               LODBENCH_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC bench PkgConfig::CMOCKA)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} lodbench)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
  # ASan's guess at where loaded libraries keep thread-local data crashes its leak check now and then.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
endforeach()

# The longest starts first, so that it does not run on alone at the end.
set_tests_properties(test_tune_browser PROPERTIES COST 1000)

add_subdirectory(plugins)
find_package(X11 REQUIRED)
target_link_libraries(test_viewer PRIVATE X11::X11)
target_compile_definitions(test_viewer PRIVATE LODBENCH_VIEWER_TEST="$<TARGET_FILE:test_viewer>")

# Without libFuzzer they are still compiled, so that they keep up with the code and the linters see them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  if(LODBENCH_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE bench)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
endforeach()

# The examples are projects of their own. Compiled here too, they get the warnings, and the linters see them.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.c)
add_library(examples OBJECT ${examples})
target_compile_options(examples PRIVATE ${LODBENCH_WARNINGS})
target_link_libraries(examples PRIVATE lod::lod meshoptimizer::meshoptimizer)

if(LODBENCH_PACKAGING_TESTS AND TARGET installed)
  file(GLOB scripts CONFIGURE_DEPENDS packaging/test_*.sh)
  foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME ${name} COMMAND ${script} ${PROJECT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 LABELS packaging
                         ENVIRONMENT "CC=${CMAKE_C_COMPILER};meshoptimizer_DIR=${meshoptimizer_DIR}")
  endforeach()
  # Each installs from the build folder, and that writes a manifest there.
  set_tests_properties(test_deb test_install PROPERTIES RESOURCE_LOCK build_folder)
endif()
