// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// LLVM's crash recovery, extended to stack overflows.

#include "BigStack.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <csignal>
#include <mutex>
#include <vector>

namespace cuda_vectorize {

/// Address space only: pages are taken as the recursion reaches them.
constexpr unsigned StackBytes = 512U << 20U;
constexpr unsigned SignalStackBytes = 128U << 10U;

/// LLVM's handler runs on the faulting stack, which an overflow has used up.
static void enableRecovery() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction Handler = {};
  sigaction(SIGSEGV, nullptr, &Handler);
  Handler.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Handler, nullptr);
}

bool runOnBigStack(llvm::function_ref<void()> Work) {
  static std::once_flag Enabled;
  std::call_once(Enabled, enableRecovery);
  std::vector<char> SignalStack(SignalStackBytes);
  return llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        stack_t Stack = {};
        Stack.ss_sp = SignalStack.data();
        Stack.ss_size = SignalStack.size();
        sigaltstack(&Stack, nullptr);
        Work();
      },
      StackBytes);
}

} // namespace cuda_vectorize
