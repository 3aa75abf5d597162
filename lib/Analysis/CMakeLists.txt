target_sources(CudaVectorize PRIVATE
  Congruence.cpp
  Dependence.cpp
  IncludePlace.cpp
  Launches.cpp
  Polynomial.cpp
  Source.cpp
  Symbols.cpp
  Syntax.cpp
  TraceCalls.cpp
  TraceExpressions.cpp
  TraceIntegers.cpp
  TraceLoops.cpp
  TraceStatements.cpp
  Tracer.cpp
)

add_subdirectory(Origins)
