# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_COMPONENTS_ALL program notices debian_zsh)
else()
  set(CPACK_COMPONENTS_ALL program notices zsh)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
  set(CPACK_PACKAGE_CHECKSUM SHA256)
endif()
