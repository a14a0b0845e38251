add_executable(admit admit.cc)
target_link_libraries(admit PRIVATE usher::usher)
