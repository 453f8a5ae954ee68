cpsolve_add_kernel(_squareword module.cpp)
