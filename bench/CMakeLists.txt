find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark was not found, so bench/stages is left out")
  return()
endif()

add_executable(stages stages.cc)
usher_configure(stages)
# Or clang-tidy would take its one file for a header, and keep quiet about it.
set_target_properties(stages PROPERTIES UNITY_BUILD OFF)
target_link_libraries(stages PRIVATE usher_report benchmark::benchmark_main)

# One iteration of each case, for the checks that they make of their results.
add_dependencies(usher_tests stages)
add_test(NAME stages COMMAND stages --benchmark_min_time=0 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
