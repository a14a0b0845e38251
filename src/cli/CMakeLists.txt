find_package(CLI11 REQUIRED)

usher_module(cli USES cluster registry report webhook LINKS CLI11::CLI11)

add_executable(usher main.cc)
usher_configure(usher)
target_link_libraries(usher PRIVATE usher_cli)
set_target_properties(usher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Otherwise the dynamic linker reads most of a megabyte of relocations at each start.
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--fatal-warnings,-z,pack-relative-relocs USHER_PACKS_RELOCATIONS)
if(USHER_PACKS_RELOCATIONS)
  target_link_options(usher PRIVATE LINKER:-z,pack-relative-relocs)
endif()
