# librnp is loaded on first use, so only its header is needed here.
find_path(rnp_INCLUDE_DIR rnp/rnp.h REQUIRED)

usher_module(image USES sigstore)
target_include_directories(usher_image SYSTEM PRIVATE ${rnp_INCLUDE_DIR})
