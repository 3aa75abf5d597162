# The installed tree and its packages. The executables find lib/cuda-vectorize
# from their own place, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tool)
set(support_dir lib/cuda-vectorize)

# The libraries of a tarball come first; otherwise LLVM is where it was built.
set_target_properties(cuda-vectorize cuda-vectorize-clangd PROPERTIES
  INSTALL_RPATH "$ORIGIN/../${support_dir}/llvm"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cuda-vectorize cuda-vectorize-clangd CudaVectorizeTidy
  RUNTIME DESTINATION bin
  LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${support_dir}/dialect
  DESTINATION ${support_dir})
file(REAL_PATH ${PROJECT_BINARY_DIR}/${support_dir}/clang/include clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION ${support_dir}/clang/include)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE.txt
  DESTINATION share/doc/cuda-vectorize RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/cuda-vectorize)

# find_package(cuvec) gives cuvec::cuvec.
add_library(cuvec INTERFACE)
install(TARGETS cuvec EXPORT cuvec INCLUDES DESTINATION include/cuvec)
install(FILES ${PROJECT_BINARY_DIR}/include/cuvec/cuvec.cuh
  DESTINATION include/cuvec)
install(EXPORT cuvec NAMESPACE cuvec:: FILE cuvecConfig.cmake
  DESTINATION share/cmake/cuvec)
write_basic_package_version_file(cuvecConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cuvecConfigVersion.cmake
  DESTINATION share/cmake/cuvec)

# Only the tarball carries LLVM; the .deb depends on it.
foreach(library LLVM clang-cpp)
  get_target_property(path ${library} LOCATION)
  file(REAL_PATH ${path} path)
  install(FILES ${path}
    DESTINATION ${support_dir}/llvm COMPONENT llvm EXCLUDE_FROM_ALL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PerGenerator.cmake)
set(CPACK_PACKAGE_CONTACT "The cuda-vectorize authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "Rewrites CUDA kernels to use wide memory accesses")
set(CPACK_PACKAGE_DESCRIPTION
  "A command, a clang-tidy module and a clangd with the checks built in.")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# g++ brings the C++ library's headers, which every parse reads. dpkg-shlibdeps
# misses libLLVM whenever it comes upon the link in LLVM's -dev package first.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
include(CPack)
