# rattler-build build -c conda-forge -r tools/development/package/conda --output-dir build/conda
package:
  name: cuda-vectorize
  version: 1.0.0

source:
  path: ../../../..

build:
  number: 0
  skip: not linux
  script:
    - >-
      cmake -S . -B conda-build -G Ninja
      -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_C_COMPILER="$BUILD_PREFIX/bin/clang"
      -DCMAKE_CXX_COMPILER="$BUILD_PREFIX/bin/clang++"
      -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
      -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_PREFIX_PATH="$PREFIX"
      -DBUILD_TESTING=OFF
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build --strip

requirements:
  build:
    - clangxx 22.*
    # Clang takes the newest GCC that it finds, so both must be of one release.
    - libgcc-devel_${{ target_platform }} 14.*
    - libstdcxx-devel_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - ninja
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - libclang-cpp 22.*
    # LLVM's CMake package asks for these.
    - libxml2-devel
    - zlib
    - zstd
  run:
    - libllvm22
    - libgcc >=14
    - libstdcxx >=14
  # The CUDA toolkit and its host compiler are those of the user's project.
  run_constraints:
    - clang-tools 22.* # For the clang-tidy module.

tests:
  - package_contents:
      bin: [cuda-vectorize, cuda-vectorize-clangd]
      files:
        - include/cuvec/cuvec.cuh
        - lib/cuda-vectorize/clang/include/stddef.h
        - lib/cuda-vectorize/dialect/nvcc.h
        - lib/libCudaVectorizeTidy.so
  - script:
      - cuda-vectorize -list-checks
      - cuda-vectorize-clangd --version

about:
  summary: Rewrites CUDA kernels to use wide memory accesses
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE.txt
