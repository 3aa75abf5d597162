target_sources(CudaVectorize PRIVATE
  Deliver.cpp
  DeviceHeader.cpp
  Diff.cpp
  HeaderPlace.cpp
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
