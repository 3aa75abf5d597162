add_stage(
  AlignType.cpp
  Hints.cpp
  Launches.cpp
  MisalignedCast.cpp
  PlanSet.cpp
  Proofs.cpp
)
