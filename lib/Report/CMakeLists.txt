# The tool carries cuvec.cuh within it, as a raw string literal.
set(header ${PROJECT_SOURCE_DIR}/include/cuvec/cuvec.cuh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} text)
file(CONFIGURE OUTPUT ShippedHeader.inc
  CONTENT [[R"cuvec(@text@)cuvec"]] @ONLY)
set_source_files_properties(DeviceHeader.cpp TARGET_DIRECTORY CudaVectorize
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

target_sources(CudaVectorize PRIVATE
  Deliver.cpp
  DeviceHeader.cpp
  Diff.cpp
  Json.cpp
  NoLint.cpp
  Outcome.cpp
  Patcher.cpp
  Replacements.cpp
  Sarif.cpp
  SourceText.cpp
  Summary.cpp
  Text.cpp
  Write.cpp
)
