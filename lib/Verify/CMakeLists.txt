add_stage(
  Compare.cpp
  UnitTrials.cpp
  Verifier.cpp
)
