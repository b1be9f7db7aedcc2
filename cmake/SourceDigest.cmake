# Writes a header with a digest of the model's C++ sources, which is part of each run's identity.
file(GLOB_RECURSE sources "${ROOT}/src/core/*.cc" "${ROOT}/src/core/*.h" "${ROOT}/src/embedded/*.cc"
     "${ROOT}/src/embedded/*.h")
list(SORT sources)
set(digests "")
foreach(source IN LISTS sources)
  file(SHA256 "${source}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" "extern const char* const kSourceDigest = \"${digest}\";\n")
