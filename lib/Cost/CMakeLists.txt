add_stage(
  Reuse.cpp
  Work.cpp
)
