# The program and its documents. Scenes, shaders and charts are compiled into it; the scene files here are examples.
set_target_properties(lodbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lodbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/lodbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

# describe(SCRIPT TEMPLATE OUTPUT): the script fills in the template from what the program says of itself.
function(describe script template output)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lodbench> -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/${template}
            -DOUTPUT=${output} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    DEPENDS lodbench ${script} ${template} ask.cmake
    VERBATIM)
endfunction()

describe(man_page.cmake lodbench.1.in lodbench.1)
describe(completion.cmake completion.bash lodbench.bash)
add_custom_target(documents ALL DEPENDS lodbench.1 lodbench.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lodbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lodbench.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME lodbench)

# Everything that is installed, without the tests and benchmarks.
add_custom_target(installed)
add_dependencies(installed documents lodbench lod lod_shared)
