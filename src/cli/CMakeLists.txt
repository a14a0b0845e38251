find_package(CLI11 REQUIRED)

usher_module(cli USES cluster registry report webhook LINKS CLI11::CLI11)

add_executable(usher main.cc)
usher_configure(usher)
target_link_libraries(usher PRIVATE usher_cli)
set_target_properties(usher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
