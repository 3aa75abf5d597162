target_sources(CudaVectorize PRIVATE
  Arguments.cpp
  Compare.cpp
  Compile.cpp
  Mirror.cpp
  Ptx.cpp
  UnitTrials.cpp
  Verifier.cpp
)
