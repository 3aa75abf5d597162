# Each folder is a library that may use only those before it.
set(stages
  Support Driver Match Analysis Legality Cost Plan Program Rewrite Verify
  Profile Report Engine)

function(add_stage)
  add_library(CudaVectorize${stage} STATIC ${ARGN})
  if(earlier)
    target_link_libraries(CudaVectorize${stage} PUBLIC ${earlier})
    target_precompile_headers(CudaVectorize${stage}
      REUSE_FROM CudaVectorizeSupport)
  endif()
endfunction()

foreach(stage IN LISTS stages)
  add_subdirectory(${stage})
  set(earlier CudaVectorize${stage})
endforeach()
add_library(CudaVectorize ALIAS ${earlier})
add_subdirectory(Tidy)
