target_sources(CudaVectorize PRIVATE
)
