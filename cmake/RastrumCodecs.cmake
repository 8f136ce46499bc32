# Each shared library adds to every start of a program, used or not. Distributions' static libraries
# do not, but they cannot always go into a shared library such as a Python module.
option(RASTRUM_STATIC_CODECS "Link codecs into programs statically where the system can"
       ${PROJECT_IS_TOP_LEVEL})

find_package(PkgConfig REQUIRED)

# Links the named pkg-config packages into `target`.
function(rastrum_link_codecs target)
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  foreach(package IN LISTS ARGN)
    pkg_check_modules(codec_${package} REQUIRED ${package})
    target_include_directories(${target} SYSTEM PRIVATE ${codec_${package}_INCLUDE_DIRS})
    if(NOT RASTRUM_STATIC_CODECS)
      target_link_libraries(${target} PRIVATE ${codec_${package}_LINK_LIBRARIES})
      continue()
    endif()
    foreach(library IN LISTS codec_${package}_LINK_LIBRARIES)
      target_link_libraries(${target} PRIVATE "$<$<NOT:${is_program}>:${library}>")
    endforeach()
    list(REMOVE_ITEM codec_${package}_STATIC_LIBRARIES m pthread stdc++)
    foreach(library IN LISTS codec_${package}_STATIC_LIBRARIES)
      find_library(RASTRUM_CODEC_${library} NAMES lib${library}.a ${library} REQUIRED
                   HINTS ${codec_${package}_STATIC_LIBRARY_DIRS})
      target_link_libraries(${target} PRIVATE "$<${is_program}:${RASTRUM_CODEC_${library}}>")
    endforeach()
  endforeach()
endfunction()
