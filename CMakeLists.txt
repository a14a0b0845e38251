cmake_minimum_required(VERSION 3.25)
project(usher VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Kubernetes admission policies, evaluated without a cluster")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(USHER_TESTS "Build the unit tests" ON)
option(USHER_WERROR "Treat compiler warnings as errors" OFF)
option(USHER_PRECOMPILE "Precompile the standard headers, for quick rebuilds" OFF)

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

if(USHER_TESTS)
  enable_testing()
endif()

# Each folder of src/ is a module; its own CMakeLists.txt names what it uses.
file(GLOB modules CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
