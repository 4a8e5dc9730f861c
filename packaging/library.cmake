# The shared and static libraries, the header, and the files that CMake and pkg-config find them by.
include(CMakePackageConfigHelpers)

# The header's structs are the binary interface. Raise SOVERSION, and LOD_METHOD_VERSION, when one changes.
add_library(lod_shared SHARED $<TARGET_OBJECTS:lod_objects>)
target_link_libraries(lod_shared PRIVATE meshoptimizer::meshoptimizer ${LOD_SYSTEM_LIBRARIES})
# A static meshoptimizer would otherwise add its symbols to the exports.
target_link_options(lod_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs=ALL>)
set_target_properties(lod_shared PROPERTIES OUTPUT_NAME lod EXPORT_NAME lod INSTALL_RPATH_USE_LINK_PATH ON
                      SOVERSION 2)
set_target_properties(lod PROPERTIES EXPORT_NAME static)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lod)
install(TARGETS lod_shared EXPORT lod-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS lod EXPORT lod-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lod/include/ TYPE INCLUDE)
install(EXPORT lod-shared NAMESPACE lod:: DESTINATION ${package_dir})
install(EXPORT lod-static NAMESPACE lod:: DESTINATION ${package_dir})
write_basic_package_version_file(lod-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES lod-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/lod-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the .pc file let the installed tree be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN LOD_SYSTEM_LIBRARIES " -l" pc_system_libraries)
configure_file(lod.pc.in lod.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lod.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
