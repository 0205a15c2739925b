# kdlab_library(NAME DEPENDENCY...) makes the sources in and below the current folder the library kdlab::NAME.
function(kdlab_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(kdlab_${name} STATIC ${sources})
  add_library(kdlab::${name} ALIAS kdlab_${name})
  set_target_properties(kdlab_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(kdlab_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(kdlab_${name} PUBLIC ${ARGN})
endfunction()

# kdlab_bundle(FOLDER) offers a source folder at share/kdlab/<its name>, in the build tree and when installed.
function(kdlab_bundle folder)
  cmake_path(GET folder FILENAME name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/kdlab)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/kdlab/${name} SYMBOLIC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION share/kdlab)
endfunction()
