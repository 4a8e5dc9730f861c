include(GNUInstallDirs)

include(library.cmake)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

if(NOT LODBENCH_LIBRARY_ONLY)
  include(program.cmake)
  include(deb.cmake)
endif()
