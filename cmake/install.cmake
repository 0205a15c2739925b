kdlab_bundle(experiments)
kdlab_bundle(datasets/sample)
kdlab_bundle(tools/python)
kdlab_bundle(framework/encoder/tiny-random)

install(TARGETS kdlab)
if(KDLAB_TORCH)
  install(TARGETS kdlab-worker)
endif()

install(CODE [[
  set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/bash-completion/completions")
  file(MAKE_DIRECTORY "${folder}")
  execute_process(COMMAND "$<TARGET_FILE:kdlab>" completion OUTPUT_FILE "${folder}/kdlab" COMMAND_ERROR_IS_FATAL ANY)
]])

# find_package(kdlab) offers kdlab::datasets and kdlab::metrics.
foreach(library IN ITEMS datasets metrics)
  target_compile_features(kdlab_${library} INTERFACE cxx_std_20)
  install(TARGETS kdlab_${library} EXPORT kdlab-targets ARCHIVE DESTINATION lib INCLUDES DESTINATION include/kdlab)
  install(DIRECTORY ${library} DESTINATION include/kdlab FILES_MATCHING PATTERN "*.h" PATTERN sample EXCLUDE)
endforeach()
include(CMakePackageConfigHelpers)
cmake_path(GET ICU_INCLUDE_DIR PARENT_PATH dependency_prefix)
configure_file(cmake/kdlab-config.cmake.in cmake/kdlab-config.cmake @ONLY)
write_basic_package_version_file(cmake/kdlab-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT kdlab-targets NAMESPACE kdlab:: DESTINATION lib/cmake/kdlab)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cmake/ DESTINATION lib/cmake/kdlab)
install(FILES LICENSE DESTINATION share/doc/kdlab)
