cmake_minimum_required(VERSION 3.20)
project(loraicn LANGUAGES CXX)

option(LORAICN_TESTS "Build the C++ unit tests" OFF)
option(LORAICN_SANITIZE "Build everything with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(LORAICN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

include(cmake/Units.cmake)
# An object library, because a linker would drop the components that only register themselves.
add_library(simulator OBJECT ${units})
set_target_properties(simulator PROPERTIES UNITY_BUILD OFF)
target_include_directories(simulator PUBLIC src)
# Fused multiply-adds would make results depend on the compiler and the processor.
target_compile_options(simulator PUBLIC -Wall -Wextra -ffp-contract=off)
# These win back most of what a shared library costs.
target_compile_options(simulator PRIVATE -fno-semantic-interposition -fno-plt)

if(SKBUILD OR LORAICN_SANITIZE)
  # Python's module and a user's plug-ins share one copy of the simulator, in libloraicn.
  file(GLOB_RECURSE digested src/core/*.cc src/core/*.h src/embedded/*.cc src/embedded/*.h)
  add_custom_command(OUTPUT SourceDigest.cc DEPENDS ${digested} cmake/SourceDigest.cmake
                     COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR} -DOUTPUT=SourceDigest.cc
                             -P ${CMAKE_SOURCE_DIR}/cmake/SourceDigest.cmake VERBATIM)
  add_library(loraicn SHARED SourceDigest.cc)
  target_link_libraries(loraicn PUBLIC simulator)
  # Nothing may replace the library's functions, so it calls and inlines them as a program would.
  target_link_options(loraicn PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)

  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS src/embedded/python/*.cc)
  nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP ${binding_sources})
  target_link_libraries(_native PRIVATE loraicn ${CMAKE_DL_LIBS})
  foreach(target _native nanobind-static)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endif()

if(SKBUILD)
  set_target_properties(_native PROPERTIES INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/lib")
  install(TARGETS _native LIBRARY DESTINATION loraicn)
  install(TARGETS loraicn LIBRARY DESTINATION loraicn/lib)
  install(DIRECTORY src/core DESTINATION loraicn/include FILES_MATCHING PATTERN *.h)
  install(FILES cmake/loraicnConfig.cmake cmake/Digest.cmake DESTINATION loraicn/cmake)
  if(NOT SKBUILD_STATE STREQUAL "editable")
    install(DIRECTORY examples ned simulations DESTINATION loraicn/data
            PATTERN build EXCLUDE PATTERN results EXCLUDE PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE)
  endif()
endif()

if(LORAICN_TESTS)
  include(FetchContent)
  find_package(GTest QUIET)
  if(NOT GTest_FOUND)
    FetchContent_Declare(googletest GIT_REPOSITORY https://github.com/google/googletest GIT_TAG v1.15.2)
    set(INSTALL_GTEST OFF)
    FetchContent_MakeAvailable(googletest)
  endif()
  file(GLOB test_sources CONFIGURE_DEPENDS tests/core/*.cc)
  add_executable(core_tests ${test_sources})
  target_link_libraries(core_tests PRIVATE simulator GTest::gtest_main)
  # Each batch of a unity build would compile GoogleTest's templates again.
  set_target_properties(core_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endif()
