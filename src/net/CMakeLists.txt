# libcurl is loaded on first use, so only its header is needed here.
find_path(curl_INCLUDE_DIR curl/curl.h REQUIRED)

usher_module(net USES base)
target_include_directories(usher_net SYSTEM PRIVATE ${curl_INCLUDE_DIR})
