# What all model readers share.
target_sources(rastrum_rastrum PRIVATE file_bytes.cpp large_arrays.cpp load.cpp load_context.cpp side_files.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/RastrumCodecs.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/RastrumOptional.cmake)
target_sources(rastrum_rastrum PRIVATE file_io.cpp frame_writer.cpp ground_truth_io.cpp sequence_io.cpp)
add_subdirectory(image)
add_subdirectory(gltf)
add_subdirectory(explain)

rastrum_optional(UTF8PROC "Unicode matching of side files' names" PKG_CONFIG libutf8proc)
if(have_UTF8PROC)
  rastrum_link_codecs(rastrum_rastrum libutf8proc)
  set_property(SOURCE side_files.cpp TARGET_DIRECTORY rastrum_rastrum APPEND PROPERTY
               COMPILE_DEFINITIONS RASTRUM_HAS_UTF8PROC)
endif()

# OBJ, STL, PLY, OFF and 3MF.
find_package(FastFloat CONFIG REQUIRED)
target_link_libraries(rastrum_rastrum PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)
target_sources(rastrum_rastrum PRIVATE
  build_objects.cpp child_process.cpp classic_material.cpp mtl.cpp normals.cpp obj.cpp off.cpp ply.cpp ply_header.cpp
  raw_mesh.cpp scanner.cpp smooth_normals.cpp stl.cpp triangulate.cpp weld.cpp)
rastrum_optional(3MF "3MF files" PKG_CONFIG pugixml)
if(have_3MF)
  target_sources(rastrum_rastrum PRIVATE three_mf.cpp three_mf_part.cpp zip_archive.cpp)
  rastrum_link_codecs(rastrum_rastrum libdeflate pugixml)
  set_property(SOURCE load.cpp TARGET_DIRECTORY rastrum_rastrum APPEND PROPERTY
               COMPILE_DEFINITIONS RASTRUM_HAS_3MF)
endif()

# Only Assimp's headers are needed to build. Its library is loaded when a file needs it.
option(RASTRUM_ASSIMP "Read FBX, DAE, 3DS and more through Assimp, if it is installed" ON)
if(RASTRUM_ASSIMP)
  find_package(assimp CONFIG QUIET)
endif()
if(assimp_FOUND)
  target_sources(rastrum_rastrum PRIVATE assimp.cpp assimp_import.cpp)
  get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(rastrum_rastrum SYSTEM PRIVATE ${assimp_headers})
  set_property(SOURCE assimp_import.cpp load.cpp TARGET_DIRECTORY rastrum_rastrum APPEND PROPERTY
    COMPILE_DEFINITIONS RASTRUM_ASSIMP_LIBRARY="libassimp.so.${assimp_VERSION_MAJOR}")
  target_link_libraries(rastrum_rastrum PRIVATE ${CMAKE_DL_LIBS})
endif()

# Golden images and batches.
target_sources(rastrum_rastrum PRIVATE compare.cpp)
add_subdirectory(batch)
