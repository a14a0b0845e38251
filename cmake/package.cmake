# A .deb and an archive of the program, without the library. `make package` builds them.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME usher-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The usher maintainers")
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
usher evaluates ValidatingAdmissionPolicies and Binary Authorization image
policies, offline or as a webhook. It gives the API server's own verdict, and
points at the line to mend.")

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Without it, an object that names a time zone is undecided.
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
# Loaded on first use: for clusters and registries, for OpenPGP, and for the prompt of `eval`.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, libcurl4, librnp0, libedit2 | libreadline8")
# For `diff`, `test --generate` and `lint --prove`.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS z3)

include(CPack)
