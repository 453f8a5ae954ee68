cmake_minimum_required(VERSION 3.18...3.30)
project(cpsolve LANGUAGES CXX)

option(CPSOLVE_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
set(CPSOLVE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# Builds one extension module of cpsolve.kernels. No -march flag: a wheel must run on any machine
# of its architecture, so kernels choose their vector instructions at run time.
function(cpsolve_add_kernel name)
  nanobind_add_module(${name} NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cpsolve/kernels)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
    if(CPSOLVE_WARNINGS_AS_ERRORS)
      target_compile_options(${name} PRIVATE -Werror)
    endif()
    if(CPSOLVE_SANITIZE)
      target_compile_options(${name} PRIVATE
        -fsanitize=${CPSOLVE_SANITIZE} -fno-sanitize-recover=all -g -O1)
      target_link_options(${name} PRIVATE -fsanitize=${CPSOLVE_SANITIZE})
    endif()
  endif()
  install(TARGETS ${name} LIBRARY DESTINATION cpsolve/kernels)
endfunction()

add_subdirectory(cpsolve/kernels/grids)
add_subdirectory(cpsolve/kernels/patterns)
add_subdirectory(cpsolve/kernels/squareword)
