// Stands in for lib/Report's deliver() until that is linked.
#include "cuda-vectorize/Report/Deliver.h"
#include <fstream>
namespace cuda_vectorize {
__attribute__((weak)) bool deliver(AnalysedProject P, const DeliveryOptions &O,
                                   llvm::raw_ostream &Out,
                                   llvm::raw_ostream &Err) {
  for (auto &E : P.Unanalysed)
    Err << "error: " << E.File << ": " << E.Message << "\n";
  for (auto &F : P.Found.Findings)
    Out << F.Where.File << ":@" << F.Where.Offset << ": " << F.Message << "\n";
  (void)O;
  return P.Unanalysed.empty();
}
} // namespace cuda_vectorize
