add_stage(
  Accesses.cpp
  Iterations.cpp
  OneThread.cpp
  Reuse.cpp
  SharedLoops.cpp
  Work.cpp
)
