// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Threads: where this one is in its grid ----------------------------===//

namespace cuvec {
namespace detail {

// Under HIP, `threadIdx` and its kin come from a header.
#if defined(__HIP__) && defined(__AMDGCN__)
CUVEC_DEVICE_FN unsigned own_thread_x() {
  return __builtin_amdgcn_workitem_id_x();
}
CUVEC_DEVICE_FN unsigned own_block_x() {
  return __builtin_amdgcn_workgroup_id_x();
}
CUVEC_DEVICE_FN unsigned own_block_y() {
  return __builtin_amdgcn_workgroup_id_y();
}
CUVEC_DEVICE_FN unsigned count_threads_x() {
  return __builtin_amdgcn_workgroup_size_x();
}
CUVEC_DEVICE_FN unsigned count_blocks_x() {
  return __builtin_amdgcn_grid_size_x() / count_threads_x();
}
CUVEC_DEVICE_FN unsigned count_blocks_y() {
  return __builtin_amdgcn_grid_size_y() / __builtin_amdgcn_workgroup_size_y();
}
CUVEC_DEVICE_FN unsigned own_thread_y() {
  return __builtin_amdgcn_workitem_id_y();
}
CUVEC_DEVICE_FN unsigned own_thread_z() {
  return __builtin_amdgcn_workitem_id_z();
}
CUVEC_DEVICE_FN unsigned own_block_z() {
  return __builtin_amdgcn_workgroup_id_z();
}
CUVEC_DEVICE_FN unsigned count_blocks_z() {
  return __builtin_amdgcn_grid_size_z() / __builtin_amdgcn_workgroup_size_z();
}
CUVEC_DEVICE_FN unsigned count_threads_y() {
  return __builtin_amdgcn_workgroup_size_y();
}
CUVEC_DEVICE_FN unsigned count_threads_z() {
  return __builtin_amdgcn_workgroup_size_z();
}
#elif defined(CUVEC_HAS_THREADS)
CUVEC_DEVICE_FN unsigned count_threads_y() { return blockDim.y; }
CUVEC_DEVICE_FN unsigned count_threads_z() { return blockDim.z; }
CUVEC_DEVICE_FN unsigned own_thread_y() { return threadIdx.y; }
CUVEC_DEVICE_FN unsigned own_thread_z() { return threadIdx.z; }
CUVEC_DEVICE_FN unsigned own_block_z() { return blockIdx.z; }
CUVEC_DEVICE_FN unsigned count_blocks_z() { return gridDim.z; }
CUVEC_DEVICE_FN unsigned own_thread_x() { return threadIdx.x; }
CUVEC_DEVICE_FN unsigned own_block_x() { return blockIdx.x; }
CUVEC_DEVICE_FN unsigned own_block_y() { return blockIdx.y; }
CUVEC_DEVICE_FN unsigned count_threads_x() { return blockDim.x; }
CUVEC_DEVICE_FN unsigned count_blocks_x() { return gridDim.x; }
CUVEC_DEVICE_FN unsigned count_blocks_y() { return gridDim.y; }
#endif

} // namespace detail
} // namespace cuvec
