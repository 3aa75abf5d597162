target_sources(CudaVectorize PRIVATE
  Congruence.cpp
  Dependence.cpp
  IncludePlace.cpp
  KernelWrites.cpp
  Launches.cpp
  Polynomial.cpp
  PtxStatement.cpp
  Reuse.cpp
  Source.cpp
  Symbols.cpp
  Syntax.cpp
  TraceCalls.cpp
  TraceExpressions.cpp
  TraceIntegers.cpp
  TraceLoops.cpp
  TraceMemory.cpp
  TraceStatements.cpp
  Tracer.cpp
  Work.cpp
)

add_subdirectory(Origins)
