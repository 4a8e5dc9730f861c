# Compiled once, for the static library here and the shared one in packaging/.
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(lod_objects OBJECT ${sources})
target_include_directories(lod_objects PRIVATE include src)
target_compile_options(lod_objects PRIVATE ${LODBENCH_WARNINGS})
target_link_libraries(lod_objects PRIVATE meshoptimizer::meshoptimizer)
set_target_properties(lod_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND UNIX)
  # Without the second flag, position-independent code could not inline the public functions.
  target_compile_options(lod_objects PRIVATE "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/src/core/exports.h\""
                                             $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
endif()

# What else the objects need. A C project's linker does not add the C++ runtime that a static meshoptimizer wants.
set(system_libraries "")
if(UNIX)
  get_target_property(meshoptimizer_type meshoptimizer::meshoptimizer TYPE)
  if(meshoptimizer_type STREQUAL "STATIC_LIBRARY" AND NOT CMAKE_CXX_COMPILER_LOADED)
    list(APPEND system_libraries stdc++)
  endif()
  list(APPEND system_libraries m)
endif()
set(LOD_SYSTEM_LIBRARIES ${system_libraries} PARENT_SCOPE)

add_library(lod STATIC $<TARGET_OBJECTS:lod_objects>)
add_library(lod::lod ALIAS lod)
add_library(lod::static ALIAS lod)
target_include_directories(lod PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lod PRIVATE meshoptimizer::meshoptimizer ${system_libraries})
