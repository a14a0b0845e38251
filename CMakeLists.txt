cmake_minimum_required(VERSION 3.25)

# The default build is the optimised one that `make bench` measures. These come before project(),
# which would fill them in, and yield to what the user sets.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  if(NOT DEFINED ENV{CMAKE_BUILD_TYPE})
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "The compiler's flags for Release")
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each module as one file")
  endif()
endif()

project(usher VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Kubernetes admission policies, evaluated without a cluster")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(USHER_INSTALL "Make the install rules and the package" ${PROJECT_IS_TOP_LEVEL})
option(USHER_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(USHER_WERROR "Treat compiler warnings as errors" OFF)
option(USHER_FUZZERS "Build the fuzzers, which need Clang" OFF)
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

if(USHER_FUZZERS)
  add_subdirectory(fuzz)
endif()

if(USHER_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples/library)
  add_dependencies(usher_tests admit)
  add_test(NAME library_example WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples
           COMMAND admit policies/replica-limit.yaml manifests/shop.yaml)
  set_tests_properties(library_example PROPERTIES
    PASS_REGULAR_EXPRESSION "shop.yaml:7: at most 5 replicas")
endif()

if(USHER_INSTALL)
  include(cmake/install_program.cmake)
  include(cmake/install_library.cmake)
  include(cmake/package.cmake)
endif()
