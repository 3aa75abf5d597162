"""The second axis: wraps parts of a kernel of any shape in C++ constructs."""
