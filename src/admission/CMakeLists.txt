usher_module(admission USES advice kyverno plugins validation)

# What other projects link: the library, with only its public headers in sight.
add_library(usher_library INTERFACE)
add_library(usher::usher ALIAS usher_library)
target_include_directories(usher_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(usher_library INTERFACE cxx_std_20)
target_link_libraries(usher_library INTERFACE usher_admission)
