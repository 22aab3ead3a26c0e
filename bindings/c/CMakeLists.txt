# Builds the static library with cargo, and offers it as the target glasstty::glasstty.
cmake_minimum_required(VERSION 3.20)
project(glasstty NONE)

set(GLASSTTY_TARGET "" CACHE STRING "Rust's name of the target, such as thumbv6m-none-eabi. Empty for this machine.")
find_program(GLASSTTY_CARGO cargo REQUIRED)

set(build_folder "${CMAKE_CURRENT_BINARY_DIR}/cargo")
set(library "${build_folder}/${GLASSTTY_TARGET}/release/libglasstty.a")
cmake_path(NORMAL_PATH library)
if(GLASSTTY_TARGET)
  set(target_flag "--target=${GLASSTTY_TARGET}")
endif()

# It runs in every build, since only cargo knows what has changed.
add_custom_target(glasstty_cargo
  COMMAND "${GLASSTTY_CARGO}" build --quiet --locked --release --target-dir "${build_folder}" ${target_flag}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${library}"
  VERBATIM)

add_library(glasstty::glasstty STATIC IMPORTED GLOBAL)
add_dependencies(glasstty::glasstty glasstty_cargo)
set_target_properties(glasstty::glasstty PROPERTIES
  IMPORTED_LOCATION "${library}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include"
  INTERFACE_LINK_OPTIONS "LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>")

# Before glibc 2.34, Rust's standard library needs these.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set_property(TARGET glasstty::glasstty PROPERTY INTERFACE_LINK_LIBRARIES pthread dl)
endif()
