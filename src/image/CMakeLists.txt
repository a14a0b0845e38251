# librnp is loaded on first use, so only its header is needed here.
find_path(rnp_INCLUDE_DIR rnp/rnp.h REQUIRED)

# Loading libcrypto.so costs every run 1.6 ms, whether or not it checks a signature.
usher_import_static(usher_deps::crypto crypto openssl/evp.h)
target_link_libraries(usher_deps::crypto INTERFACE ${CMAKE_DL_LIBS})
# libcurl and librnp bring a shared OpenSSL, whose symbols must never bind to this copy.
target_link_options(usher_deps::crypto INTERFACE LINKER:--exclude-libs=libcrypto.a)

usher_module(image USES document LINKS usher_deps::crypto)
target_include_directories(usher_image SYSTEM PRIVATE ${rnp_INCLUDE_DIR})
