// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Times loops that threads share, over element types, row lengths, block sizes
// and alignment. Build it before and after -fix, and compare the lines.

#include <cstdio>
#include <cuda_fp16.h>

template <class T>
__global__ void mapBlock(T *Out, const T *In, int Length, int Pitch) {
  In += size_t{blockIdx.x} * Pitch;
  Out += size_t{blockIdx.x} * Pitch;
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Out[J] = T(float(In[J]) * 2.0F);
}

template <class T>
__global__ void mapWarp(T *Out, const T *In, int Length, int Pitch) {
  const size_t Row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  for (int J = threadIdx.x % 32; J < Length; J += 32)
    Out[Row * Pitch + J] = T(float(In[Row * Pitch + J]) * 2.0F);
}

template <class T>
__global__ void mapRestrict(T *__restrict__ Out, const T *__restrict__ In,
                            int Length, int Pitch) {
  const size_t Row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  for (int J = threadIdx.x % 32; J < Length; J += 32)
    Out[Row * Pitch + J] = T(float(In[Row * Pitch + J]) * 2.0F);
}

template <class T>
__global__ void maxBlock(T *Out, const T *In, int Length, int Pitch) {
  In += size_t{blockIdx.x} * Pitch;
  float Top = 0;
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Top = fmaxf(Top, float(In[J]));
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Top = fmaxf(Top, __shfl_xor_sync(~0U, Top, Apart));
  if (threadIdx.x % 32 == 0)
    Out[blockIdx.x * 32 + threadIdx.x / 32] = T(Top);
}

template <class T>
__global__ void sumBlock(T *Out, const T *In, int Length, int Pitch) {
  In += size_t{blockIdx.x} * Pitch;
  float Sum = 0;
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Sum += float(In[J]);
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Sum += __shfl_xor_sync(~0U, Sum, Apart);
  if (threadIdx.x % 32 == 0)
    Out[blockIdx.x * 32 + threadIdx.x / 32] = T(Sum);
}

static __device__ float scaleOf(float Squares, int Length) {
  __shared__ float Parts[32];
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Squares += __shfl_xor_sync(~0U, Squares, Apart);
  if (threadIdx.x % 32 == 0)
    Parts[threadIdx.x / 32] = Squares;
  __syncthreads();
  Squares = threadIdx.x % 32 < blockDim.x / 32 ? Parts[threadIdx.x % 32] : 0;
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Squares += __shfl_xor_sync(~0U, Squares, Apart);
  return rsqrtf(Squares / float(Length) + 1e-5F);
}

/// The first two rows stand in for the gain and the bias.
template <class T>
__global__ void normBlock(T *Out, const T *In, int Length, int Pitch) {
  const T *Gain = In, *Bias = In + Pitch;
  In += size_t{blockIdx.x} * Pitch;
  Out += size_t{blockIdx.x} * Pitch;
  float Squares = 0;
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Squares += float(In[J]) * float(In[J]);
  const float Scale = scaleOf(Squares, Length);
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Out[J] = T(float(In[J]) * Scale * float(Gain[J]) + float(Bias[J]));
}

template <class T>
__global__ void normRestrict(T *__restrict__ Out, const T *__restrict__ In,
                             int Length, int Pitch) {
  const size_t Row = size_t{blockIdx.x} * Pitch;
  float Squares = 0;
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Squares += float(In[Row + J]) * float(In[Row + J]);
  const float Scale = scaleOf(Squares, Length);
  for (int J = threadIdx.x; J < Length; J += blockDim.x)
    Out[Row + J] = T(float(In[Row + J]) * Scale * float(In[J]));
}

template <class T>
__global__ void softmaxWarp(T *Out, const T *In, int Length, int Pitch) {
  const size_t Row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  In += Row * Pitch;
  Out += Row * Pitch;
  float Top = 0, Sum = 0;
  for (int J = threadIdx.x % 32; J < Length; J += 32)
    Top = fmaxf(Top, float(In[J]));
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Top = fmaxf(Top, __shfl_xor_sync(~0U, Top, Apart));
  for (int J = threadIdx.x % 32; J < Length; J += 32) {
    const float Power = __expf(float(In[J]) - Top);
    Out[J] = T(Power);
    Sum += Power;
  }
  for (int Apart = 16; Apart != 0; Apart /= 2)
    Sum += __shfl_xor_sync(~0U, Sum, Apart);
  const float Scale = 1 / Sum;
  for (int J = threadIdx.x % 32; J < Length; J += 32)
    Out[J] = T(float(Out[J]) * Scale);
}

template <class T> using Kernel = void (*)(T *, const T *, int, int);

template <class T>
static void sweep(const char *Name, Kernel<T> Run, bool IsByWarp, void *Out,
                  const void *In) {
  constexpr size_t Bytes = 128 << 20;
  constexpr int Block = 256, Rounds = 5;
  for (int Trips : {1, 2, 3, 4, 6, 8, 32})
    for (int Skew : {0, 1}) {
      const int Length = Trips * (IsByWarp ? 32 : Block), Pitch = Length + Skew;
      const auto Blocks = static_cast<unsigned>(
          Bytes / sizeof(T) / (Pitch + 1) / (IsByWarp ? Block / 32 : 1));
      cudaEvent_t Start = nullptr, Stop = nullptr;
      cudaEventCreate(&Start);
      cudaEventCreate(&Stop);
      float Best = 1e9F, Taken = 0;
      for (int Round = 0; Round != Rounds; ++Round) {
        cudaEventRecord(Start);
        // The skew also parts the two arrays' alignments.
        Run<<<Blocks, Block>>>(static_cast<T *>(Out),
                               static_cast<const T *>(In) + Skew, Length,
                               Pitch);
        cudaEventRecord(Stop);
        cudaEventSynchronize(Stop);
        cudaEventElapsedTime(&Taken, Start, Stop);
        Best = Taken < Best ? Taken : Best;
      }
      std::printf("%s %zu-byte %d-trips %s %.1f us\n", Name, sizeof(T), Trips,
                  Skew ? "skewed" : "aligned", 1000 * Best);
    }
}

template <class T> static void sweepAll(void *Out, const void *In) {
  sweep<T>("map-block", mapBlock<T>, false, Out, In);
  sweep<T>("map-warp", mapWarp<T>, true, Out, In);
  sweep<T>("map-restrict", mapRestrict<T>, true, Out, In);
  sweep<T>("max-block", maxBlock<T>, false, Out, In);
  sweep<T>("sum-block", sumBlock<T>, false, Out, In);
  sweep<T>("norm-block", normBlock<T>, false, Out, In);
  sweep<T>("norm-restrict", normRestrict<T>, false, Out, In);
  sweep<T>("softmax-warp", softmaxWarp<T>, true, Out, In);
}

int main() {
  void *Out = nullptr, *In = nullptr;
  cudaMalloc(&Out, 129 << 20);
  cudaMalloc(&In, 129 << 20);
  cudaMemset(In, 0, 129 << 20);
  sweepAll<float>(Out, In);
  sweepAll<__half>(Out, In);
  return cudaDeviceSynchronize() != cudaSuccess;
}
