find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# The settings that every target of the project shares.
function(usher_configure target)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/src)
  target_compile_options(${target} PRIVATE
    -fno-plt  # Spares each call of memcpy a jump.
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${USHER_WERROR}>:-Werror>
    # g++ 12 raises these falsely: inside std::string and std::variant, and in unity builds.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-subobject-linkage>)
  # Only fmt's headers: src/base/fmt_library.cc has the rest.
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  # All of a module is one unit, so a name clash never depends on where a batch happens to end.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(USHER_PRECOMPILE)
    # GoogleTest's target defines it, and a precompiled header needs the same of all its users.
    target_compile_definitions(${target} PRIVATE GTEST_HAS_PTHREAD=1)
  endif()
  if(USHER_PRECOMPILE AND NOT target STREQUAL usher_precompiled)
    target_precompile_headers(${target} REUSE_FROM usher_precompiled)
  endif()
endfunction()

if(USHER_PRECOMPILE)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cc CONTENT "")
  add_library(usher_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
  usher_configure(usher_precompiled)
  target_precompile_headers(usher_precompiled PRIVATE
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h>
    $<$<BOOL:${USHER_TESTS}>:<gmock/gmock.h$<ANGLE-R>>)
endif()

# What the build writes and the linters must be able to read.
add_custom_target(usher_generated)
# What ctest runs.
add_custom_target(usher_tests)

# Makes the library usher_NAME of the current folder's sources, and the program NAME_test of its
# *_test.cc files.
#
#   USES       the modules whose headers it may include, beside those that they use
#   LINKS      outside libraries
#   TEST_USES  further modules for the tests alone
#   GENERATED  sources and headers that the build writes
function(usher_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;TEST_USES;GENERATED")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cc$")
  list(TRANSFORM arg_USES PREPEND usher_)
  list(TRANSFORM arg_TEST_USES PREPEND usher_)

  add_library(usher_${name} STATIC ${sources} ${arg_GENERATED})
  usher_configure(usher_${name})
  target_link_libraries(usher_${name} PUBLIC ${arg_USES} ${arg_LINKS})
  if(arg_GENERATED)
    add_custom_target(usher_${name}_generated DEPENDS ${arg_GENERATED})
    add_dependencies(usher_${name} usher_${name}_generated)
    add_dependencies(usher_generated usher_${name}_generated)
  endif()

  if(USHER_TESTS AND tests)
    add_executable(${name}_test ${tests})
    usher_configure(${name}_test)
    # Optimising the tests themselves would double the build time and gain nothing.
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE
      usher_${name} ${arg_TEST_USES} GTest::gmock_main)
    add_dependencies(usher_tests ${name}_test)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()
