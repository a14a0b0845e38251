find_package(CLI11 REQUIRED)

usher_module(cli USES cluster importer lsp registry report repository webhook LINKS CLI11::CLI11)

add_executable(usher main.cc)
usher_configure(usher)
target_link_libraries(usher PRIVATE usher_cli)
# Loading these takes a quarter of a small run, and the program then needs only the C library.
target_link_options(usher PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
set_target_properties(usher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Otherwise the dynamic linker reads most of a megabyte of relocations at each start.
# The check runs its program, since glibc refuses to load what mold 1.10 makes of this flag.
include(CheckSourceRuns)
block()
  set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--fatal-warnings,-z,pack-relative-relocs)
  if(NOT CMAKE_CROSSCOMPILING)
    check_source_runs(CXX "int main() {}" USHER_PACKED_RELOCATIONS_RUN)
  endif()
endblock()
if(USHER_PACKED_RELOCATIONS_RUN)
  target_link_options(usher PRIVATE LINKER:-z,pack-relative-relocs)
endif()
