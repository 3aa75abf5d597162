cmake_minimum_required(VERSION 3.22)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80)
endif()
project(particles LANGUAGES CXX CUDA)

add_executable(particles main.cu kernels.cu)
