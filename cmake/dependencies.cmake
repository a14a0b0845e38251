# Libraries that several modules use. One that a single module needs is found in that module.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
if(USHER_TESTS)
  find_package(GTest)
  if(NOT TARGET GTest::gmock_main)
    message(STATUS "GoogleMock was not found, so the unit tests are left out")
    set(USHER_TESTS OFF)
  endif()
endif()

# Imports a library as TARGET, preferring its static archive: each shared object costs start-up
# time, and a small run of usher takes less than loading a few of them.
function(usher_import_static target name header)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR}
    INTERFACE_LINK_LIBRARIES Threads::Threads)
endfunction()

usher_import_static(usher_deps::re2 re2 re2/re2.h)

# Loading libcrypto.so costs every run 1.6 ms, whether or not it checks a signature.
usher_import_static(usher_deps::crypto crypto openssl/evp.h)
target_link_libraries(usher_deps::crypto INTERFACE ${CMAKE_DL_LIBS})
# libcurl and librnp bring a shared OpenSSL, whose symbols must never bind to this copy.
target_link_options(usher_deps::crypto INTERFACE LINKER:--exclude-libs=libcrypto.a)
