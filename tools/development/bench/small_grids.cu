// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Times kernels with a thread to each element, over the size of their grid.
// Build it before and after a -fix with widen, and compare the lines.
// CUVEC_SMALL_GRID=0 shrinks every grid, and a large number none.

#include <cstdio>
#include <cuda_fp16.h>

using Byte = unsigned char;

static __global__ void scale(float *Out, const float *In, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = In[I] * 2 + 1;
}

static __global__ void silu(__half *Out, const __half *In, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count) {
    const float X = In[I];
    Out[I] = X / (1 + __expf(-X));
  }
}

static __global__ void brighten(Byte *Out, const Byte *In, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = Byte(255 * sqrtf(float(In[I]) / 255));
}

static __global__ void addBias(float *Out, const float *In, const float *Bias,
                               int Width, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = In[I] + Bias[I % Width];
}

static __global__ void copyInside(float *Out, const float *In, int Width,
                                  int Height) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (Y >= 1 && Y < Height - 1 && X >= 1 && X < Width - 1)
    Out[Y * Width + X] = In[Y * Width + X];
}

static __global__ void smoothFloats(float *Out, const float *In, int Width,
                                    int Height) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y, I = Y * Width + X;
  if (Y >= 1 && Y < Height - 1 && X >= 1 && X < Width - 1)
    Out[I] =
        (In[I] + In[I - 1] + In[I + 1] + In[I - Width] + In[I + Width]) * 0.2F;
}

static __global__ void smoothBytes(Byte *Out, const Byte *In, int Width,
                                   int Height) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y, I = Y * Width + X;
  if (Y >= 1 && Y < Height - 1 && X >= 1 && X < Width - 1)
    Out[I] =
        (4 * In[I] + In[I - 1] + In[I + 1] + In[I - Width] + In[I + Width]) / 8;
}

static __global__ void fourEach(Byte *Out, const Byte *In, int Count) {
  int I = 4 * 256 * blockIdx.x + threadIdx.x;
  for (int K = 0; K < 4; ++K)
    if (I < Count) {
      Out[I] = In[I] + 1;
      I += 256;
    }
}

/// A graph hides the host's time for each launch.
template <class Launcher>
static void report(const char *Name, int Blocks, Launcher Launch) {
  constexpr int Launches = 100, Rounds = 5;
  cudaGraph_t Graph = nullptr;
  cudaGraphExec_t Ready = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  for (int K = 0; K != Launches; ++K)
    Launch(cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &Graph);
  cudaGraphInstantiate(&Ready, Graph);
  cudaEvent_t Start = nullptr, Stop = nullptr;
  cudaEventCreate(&Start);
  cudaEventCreate(&Stop);
  float Best = 1e9F, Taken = 0;
  for (int Round = 0; Round != Rounds; ++Round) {
    cudaEventRecord(Start, cudaStreamPerThread);
    cudaGraphLaunch(Ready, cudaStreamPerThread);
    cudaEventRecord(Stop, cudaStreamPerThread);
    cudaEventSynchronize(Stop);
    cudaEventElapsedTime(&Taken, Start, Stop);
    Best = Taken < Best ? Taken : Best;
  }
  std::printf("%s %d %.2f us\n", Name, Blocks, 1000 * Best / Launches);
}

static void sweep(int Blocks, void *Out, const void *In) {
  const int Count = Blocks * 256, Width = 1024, Height = Count / Width;
  const dim3 Tiles(Width / 32, Height / 8), Tile(32, 8);
  auto *Floats = static_cast<float *>(Out);
  auto *Halves = static_cast<__half *>(Out);
  auto *Bytes = static_cast<Byte *>(Out);
  const auto *OldFloats = static_cast<const float *>(In);
  const auto *OldHalves = static_cast<const __half *>(In);
  const auto *OldBytes = static_cast<const Byte *>(In);
  report("scale", Blocks, [&](cudaStream_t On) {
    scale<<<Blocks, 256, 0, On>>>(Floats, OldFloats, Count);
  });
  report("silu", Blocks, [&](cudaStream_t On) {
    silu<<<Blocks, 256, 0, On>>>(Halves, OldHalves, Count);
  });
  report("brighten", Blocks, [&](cudaStream_t On) {
    brighten<<<Blocks, 256, 0, On>>>(Bytes, OldBytes, Count);
  });
  report("bias", Blocks, [&](cudaStream_t On) {
    addBias<<<Blocks, 256, 0, On>>>(Floats, OldFloats, OldFloats, Width, Count);
  });
  report("four-each", Blocks, [&](cudaStream_t On) {
    fourEach<<<Blocks, 256, 0, On>>>(Bytes, OldBytes, 4 * Count);
  });
  report("copy-inside", Blocks, [&](cudaStream_t On) {
    copyInside<<<Tiles, Tile, 0, On>>>(Floats, OldFloats, Width, Height);
  });
  report("smooth-floats", Blocks, [&](cudaStream_t On) {
    smoothFloats<<<Tiles, Tile, 0, On>>>(Floats, OldFloats, Width, Height);
  });
  report("smooth-bytes", Blocks, [&](cudaStream_t On) {
    smoothBytes<<<Tiles, Tile, 0, On>>>(Bytes, OldBytes, Width, Height);
  });
}

int main() {
  constexpr size_t Bytes = 32 << 20;
  void *Out = nullptr, *In = nullptr;
  cudaMalloc(&Out, Bytes);
  cudaMalloc(&In, Bytes);
  // A division of zero takes a slow path.
  cudaMemset(In, 0x3c, Bytes);
  for (int Blocks = 512; Blocks <= 32768; Blocks *= 2)
    sweep(Blocks, Out, In);
  return cudaDeviceSynchronize() != cudaSuccess;
}
