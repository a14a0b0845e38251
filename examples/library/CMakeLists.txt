cmake_minimum_required(VERSION 3.25)
project(admit LANGUAGES CXX)

# The target is there already where usher is part of the same build.
if(NOT TARGET usher::usher)
  find_package(usher 0.1 REQUIRED)
endif()

add_executable(admit admit.cc)
target_link_libraries(admit PRIVATE usher::usher)
