# libcurl is loaded on first use, so only its header is needed here.
find_path(curl_INCLUDE_DIR curl/curl.h REQUIRED)

# Asio and Beast are headers only.
find_package(Boost 1.81 CONFIG REQUIRED)
usher_import_static(usher_deps::ssl ssl openssl/ssl.h)
target_link_libraries(usher_deps::ssl INTERFACE usher_deps::crypto)
target_link_options(usher_deps::ssl INTERFACE LINKER:--exclude-libs=libssl.a)

usher_module(net USES base LINKS usher_deps::ssl)
target_link_libraries(usher_net PRIVATE Boost::headers)
target_include_directories(usher_net SYSTEM PRIVATE ${curl_INCLUDE_DIR})
