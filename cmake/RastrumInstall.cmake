# What `cmake --install` puts where. The components are `command`, `viewer` and `library`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rastrum)

# Installs rastrum::<name>, with a list of the packages whose targets it links to. Each library has
# its own files, so that rastrum::raster can be found where the format libraries are missing.
function(rastrum_install_library name)
  set_target_properties(rastrum_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS rastrum_${name} EXPORT ${name} COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name} NAMESPACE rastrum:: FILE ${name}-targets.cmake
          DESTINATION ${package_dir} COMPONENT library)

  get_target_property(links rastrum_${name} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "[A-Za-z0-9_]+::[A-Za-z]" packages "${links}")
  list(TRANSFORM packages REPLACE "::." "")
  list(REMOVE_DUPLICATES packages)
  list(REMOVE_ITEM packages rastrum)
  set(${name}_needs ${packages} PARENT_SCOPE)
endfunction()

rastrum_install_library(raster)
if(TARGET rastrum_rastrum)
  rastrum_install_library(rastrum)
endif()
install(DIRECTORY include/rastrum TYPE INCLUDE COMPONENT library)

configure_file(cmake/rastrum-config.cmake.in package/rastrum-config.cmake @ONLY)
write_basic_package_version_file(package/rastrum-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/rastrum-config.cmake
              ${PROJECT_BINARY_DIR}/package/rastrum-config-version.cmake
              cmake/RastrumSimd.cmake
        DESTINATION ${package_dir} COMPONENT library)

if(TARGET rastrum_cli)
  add_subdirectory(packaging)
endif()
