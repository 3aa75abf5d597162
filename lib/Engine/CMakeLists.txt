add_stage(
  Analyze.cpp
  EditorSetup.cpp
  Engine.cpp
  Settings.cpp
)
