add_executable(cuda-vectorize-clangd Main.cpp)

# Archives are named by file where their targets would bring gRPC, or a second,
# static copy of Clang. Tweaks register themselves, so nothing refers to them.
target_link_libraries(cuda-vectorize-clangd PRIVATE
  CudaVectorizeChecks
  CudaVectorize
  $<TARGET_FILE:clangdMain>
  -Wl,--whole-archive $<TARGET_FILE:clangDaemonTweaks> -Wl,--no-whole-archive
  clangDaemon
  $<TARGET_FILE:clangQuery>
  clang-cpp
)
