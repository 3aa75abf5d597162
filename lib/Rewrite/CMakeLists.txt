target_sources(CudaVectorize PRIVATE
  AlignSpecifier.cpp
  CastSpelling.cpp
  Editor.cpp
  HelperSpelling.cpp
  HintSpelling.cpp
)
