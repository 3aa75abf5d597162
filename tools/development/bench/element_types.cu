// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Times templates that widen suits for bytes, in their other instantiations.
// Build it before and after a -fix with widen, and compare the lines.

#include "sweep.cuh"
#include <string>

template <class Pixel>
static __global__ void swapChannels(Pixel *Out, const Pixel *In, int Width,
                                    int Height) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X >= Width || Y >= Height)
    return;
  Pixel Own = In[Y * Width + X];
  const auto First = Own.x;
  Own.x = Own.z;
  Own.z = First;
  Out[Y * Width + X] = Own;
}

template <class Pixel, class Gray>
static __global__ void toGray(Gray *Out, const Pixel *In, int Width,
                              int Height) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X >= Width || Y >= Height)
    return;
  const Pixel Own = In[Y * Width + X];
  Out[Y * Width + X] = Gray(0.3F * Own.x + 0.6F * Own.y + 0.1F * Own.z);
}

template <class Item>
static __global__ void copy(Item *Out, const Item *In, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = In[I];
}

template <class Item>
static __global__ void crop(Item *Out, const Item *In, int Width, int Pitch,
                            int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = In[I / Width * Pitch + I % Width];
}

constexpr int Pitch = 2048, Heights[] = {256, 1024, 2048, 8192};

template <class Item>
static void sweepItems(const std::string &Type, void *Out, const void *In) {
  auto *To = static_cast<Item *>(Out);
  const auto *From = static_cast<const Item *>(In);
  for (const int Height : Heights) {
    const int Count = Pitch * Height, Blocks = Count / 256;
    printTime(("copy-" + Type).c_str(), Count, Pitch,
              [&] { copy<<<Blocks, 256>>>(To, From, Count); });
    printTime(("crop-" + Type).c_str(), Count, Pitch,
              [&] { crop<<<Blocks, 256>>>(To, From, Pitch, Pitch, Count); });
  }
}

template <class Pixel, class Gray>
static void sweepPixels(const std::string &Type, void *Out, const void *In) {
  auto *To = static_cast<Pixel *>(Out);
  auto *Grays = static_cast<Gray *>(Out);
  const auto *From = static_cast<const Pixel *>(In);
  for (const int Height : Heights) {
    const dim3 Tiles(Pitch / 32, Height / 8), Tile(32, 8);
    printTime(("swap-" + Type).c_str(), Pitch * Height, Pitch,
              [&] { swapChannels<<<Tiles, Tile>>>(To, From, Pitch, Height); });
    printTime(("gray-" + Type).c_str(), Pitch * Height, Pitch,
              [&] { toGray<<<Tiles, Tile>>>(Grays, From, Pitch, Height); });
  }
  sweepItems<Pixel>(Type, Out, In);
}

int main() {
  void *Out = allocate(), *In = allocate();
  sweepItems<char>("char", Out, In);
  sweepItems<short>("short", Out, In);
  sweepItems<float>("float", Out, In);
  sweepItems<double>("double", Out, In);
  sweepPixels<uchar3, unsigned char>("uchar3", Out, In);
  sweepPixels<uchar4, unsigned char>("uchar4", Out, In);
  sweepPixels<float3, float>("float3", Out, In);
  sweepPixels<float4, float>("float4", Out, In);
  return cudaDeviceSynchronize() != cudaSuccess;
}
