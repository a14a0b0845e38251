add_custom_target(fuzzers)

# Makes build/sanitize/fuzz/NAME of NAME.cc, linked with one module and those that it uses.
function(usher_fuzzer name module)
  add_executable(${name}_fuzzer ${name}.cc)
  usher_configure(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE usher_${module})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES OUTPUT_NAME ${name} EXCLUDE_FROM_ALL ON)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

usher_fuzzer(attestation image)
usher_fuzzer(cel admission)
usher_fuzzer(image_reference image)
usher_fuzzer(manifest admission)
usher_fuzzer(quantity kube)
usher_fuzzer(review webhook)
target_link_libraries(image_reference_fuzzer PRIVATE usher_deps::re2)
