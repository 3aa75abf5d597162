find_program(LIT_PROGRAM lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
# The tests' copies of their inputs are not to take this project's style.
file(WRITE ${PROJECT_BINARY_DIR}/.clang-format "DisableFormat: true\n")

add_subdirectory(unit)

add_custom_target(check
  COMMAND ${LIT_PROGRAM} -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
add_dependencies(check CudaVectorizeTests cuda-vectorize
  cuda-vectorize-clangd CudaVectorizeTidy)
