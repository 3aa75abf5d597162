add_stage(
  Shapes.cpp
)
