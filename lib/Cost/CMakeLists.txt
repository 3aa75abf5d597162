add_stage(
  Accesses.cpp
  Iterations.cpp
  Reuse.cpp
  Work.cpp
)
