add_stage(
  Estimate.cpp
  Measurements.cpp
  Nsight.cpp
  Signature.cpp
)
