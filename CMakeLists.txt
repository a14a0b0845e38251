cmake_minimum_required(VERSION 3.25)
project(usher VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Kubernetes admission policies, evaluated without a cluster")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(USHER_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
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

if(USHER_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples/library)
  add_test(NAME library_example WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples
           COMMAND admit policies/replica-limit.yaml manifests/shop.yaml)
  set_tests_properties(library_example PROPERTIES
    PASS_REGULAR_EXPRESSION "shop.yaml:7: at most 5 replicas")
endif()
