add_stage(
  CastSpelling.cpp
  Editor.cpp
  HelperSpelling.cpp
  HintSpelling.cpp
)
