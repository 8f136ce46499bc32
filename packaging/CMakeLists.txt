# The command with what a desktop expects of it, and its Debian packages.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
set(share ${CMAKE_INSTALL_DATADIR})

set_property(TARGET rastrum_cli PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS rastrum_cli)
install(PROGRAMS rastrum-thumbnailer TYPE BIN)
install(FILES rastrum.thumbnailer DESTINATION ${share}/thumbnailers)
install(FILES mime-types.xml DESTINATION ${share}/mime/packages RENAME rastrum.xml)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

# Installs what `rastrum manual <kind>` prints.
function(rastrum_install_manual kind name destination)
  add_custom_command(OUTPUT ${name} COMMAND rastrum_cli manual ${kind} > ${name}
                     DEPENDS rastrum_cli)
  target_sources(rastrum_manual PRIVATE ${name})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_target(rastrum_manual ALL)
  rastrum_install_manual(man rastrum.1 ${CMAKE_INSTALL_MANDIR}/man1)
  rastrum_install_manual(bash rastrum ${share}/bash-completion/completions)
  rastrum_install_manual(zsh _rastrum ${share}/zsh/vendor-completions)
  rastrum_install_manual(fish rastrum.fish ${share}/fish/vendor_completions.d)
endif()

# The viewer is a package apart, since SDL2 brings X and Wayland with it.
set(CPACK_COMPONENTS_ALL command)
if(TARGET rastrum_viewer)
  set_property(TARGET rastrum_viewer PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rastrum_viewer COMPONENT viewer OPTIONAL)
  list(APPEND CPACK_COMPONENTS_ALL viewer)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Rastrum authors" CACHE STRING "The packages' maintainer")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME rastrum)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION
    "Draws 3D models into image files, with no GPU, driver or display.")
# These are loaded only when a file needs them.
set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS "libassimp5, libopenexr-3-1-30")
set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME rastrum-viewer)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The window that \"rastrum view\" opens.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "rastrum (= ${PROJECT_VERSION})")
include(CPack)
