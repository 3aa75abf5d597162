target_sources(CudaVectorize PRIVATE
  Congruence.cpp
  Source.cpp
)

add_subdirectory(Origins)
