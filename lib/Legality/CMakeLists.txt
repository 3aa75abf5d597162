add_stage(
  Groups.cpp
  Iterations.cpp
  Motion.cpp
  Sites.cpp
  Teams.cpp
)
