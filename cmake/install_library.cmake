# Installs the public headers, the modules behind them, and what find_package(usher) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Sets `out` to `root` and all that it links, directly or not.
function(usher_link_closure out root)
  set(found "")
  set(pending ${root})
  while(pending)
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(item IN_LIST found)
      continue()
    endif()
    list(APPEND found ${item})
    if(item MATCHES "^usher_")
      get_property(links TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${links})
    endif()
  endwhile()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# The modules are static archives, so a program that links them must link what they do. That is
# read from the targets, and becomes the lines of usher-config.cmake that find it again.
usher_link_closure(linked usher_library)
set(own_targets "")
set(find_dependencies "")
foreach(item IN LISTS linked)
  if(item MATCHES "^usher_deps::")
    get_property(file TARGET ${item} PROPERTY IMPORTED_LOCATION)
    get_property(links TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    get_property(options TARGET ${item} PROPERTY INTERFACE_LINK_OPTIONS)
    cmake_path(GET file FILENAME file)
    string(APPEND find_dependencies "_usher_import(${item} ${file} \"${links}\" \"${options}\")\n")
  elseif(item MATCHES "^usher_")
    list(APPEND own_targets ${item})
  elseif(item MATCHES "^([A-Za-z0-9_]+)::")
    string(APPEND find_dependencies "find_dependency(${CMAKE_MATCH_1})\n")
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/usher)
set_target_properties(usher_library PROPERTIES EXPORT_NAME usher)
install(TARGETS ${own_targets} EXPORT usher-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/usher COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/usher TYPE INCLUDE COMPONENT library)
install(EXPORT usher-targets NAMESPACE usher:: DESTINATION ${package_folder} COMPONENT library)

# Not at the top of the build folder, where find_package would take them for an installed copy.
set(config ${PROJECT_BINARY_DIR}/to-install/usher-config)
configure_file(cmake/usher-config.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${config}.cmake ${config}-version.cmake DESTINATION ${package_folder}
        COMPONENT library)
