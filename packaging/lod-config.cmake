# find_package(lod) gives lod::lod, the shared library, and needs no other package.
# find_package(lod COMPONENTS static) adds lod::static, which needs meshoptimizer's.
include("${CMAKE_CURRENT_LIST_DIR}/lod-shared.cmake")

foreach(lod_component IN LISTS lod_FIND_COMPONENTS)
  if(lod_component STREQUAL "static")
    include(CMakeFindDependencyMacro)
    find_dependency(meshoptimizer CONFIG)
    include("${CMAKE_CURRENT_LIST_DIR}/lod-static.cmake")
    set(lod_static_FOUND TRUE)
  elseif(lod_FIND_REQUIRED_${lod_component})
    set(lod_FOUND FALSE)
    set(lod_NOT_FOUND_MESSAGE "lod has no component \"${lod_component}\"; its only one is \"static\"")
  endif()
endforeach()
unset(lod_component)
