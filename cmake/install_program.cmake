# Installs the program with its man page, its completions and the manual.
include(GNUInstallDirs)

# The program prints these itself, from the flags that it parses.
set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
set(printed ${manual}/usher.1.gz ${manual}/usher.bash ${manual}/_usher ${manual}/usher.fish)
add_custom_command(OUTPUT ${printed} DEPENDS usher WORKING_DIRECTORY ${manual} VERBATIM
  COMMENT "Writing the man page and the completions"
  COMMAND usher --man-page > usher.1
  COMMAND gzip -9 --no-name --force usher.1
  COMMAND usher completion bash > usher.bash
  COMMAND usher completion zsh > _usher
  COMMAND usher completion fish > usher.fish)
add_custom_target(usher_manual ALL DEPENDS ${printed})

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS usher COMPONENT program)
# kubectl runs `kubectl usher` as the program of this name.
file(CREATE_LINK usher ${PROJECT_BINARY_DIR}/kubectl-usher SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-usher TYPE BIN COMPONENT program)
install(FILES ${manual}/usher.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)
install(FILES ${manual}/usher.bash RENAME usher
        DESTINATION ${share}/bash-completion/completions COMPONENT program)
install(FILES ${manual}/usher.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT program)

# Debian's zsh looks in site-functions under /usr/local, but not under /usr.
install(FILES ${manual}/_usher DESTINATION ${share}/zsh/site-functions COMPONENT zsh)
install(FILES ${manual}/_usher DESTINATION ${share}/zsh/vendor-completions
        COMPONENT debian_zsh EXCLUDE_FROM_ALL)

# The licences of the libraries that are linked in, from their Debian packages. Boost's asks for no
# notice in a compiled program.
set(notices ${CMAKE_INSTALL_DOCDIR}/notices)
foreach(package libabsl-dev libcli11-dev libfmt-dev libre2-dev libssl-dev libstdc++6 libyaml-dev)
  string(REGEX REPLACE "(-dev|6)$" "" library ${package})
  install(FILES /usr/share/doc/${package}/copyright RENAME ${library}
          DESTINATION ${notices} COMPONENT notices EXCLUDE_FROM_ALL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3
        DESTINATION ${notices} COMPONENT notices EXCLUDE_FROM_ALL)
