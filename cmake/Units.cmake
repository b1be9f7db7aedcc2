# The simulator is compiled in a few units of whole folders. The compiler then works through the
# standard headers once for each, and inlines across files without link-time optimisation.

file(GLOB_RECURSE left CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/core/*.cc src/embedded/*.cc)
list(FILTER left EXCLUDE REGEX "^embedded/python/")

# Adds a unit to `units`, with the files of the folders that match and are in no unit yet.
function(add_unit name folders optimisation)
  set(lines ${left})
  list(FILTER lines INCLUDE REGEX "^(${folders})/[^/]+$")
  list(REMOVE_ITEM left ${lines})
  list(TRANSFORM lines REPLACE "^(.+)$" "#include \"\\1\"\n")
  list(JOIN lines "" content)
  set(unit ${PROJECT_BINARY_DIR}/units/${name}.cc)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${content}")
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:${optimisation}>")
  list(APPEND units ${unit})
  set(units ${units} PARENT_SCOPE)
  set(left ${left} PARENT_SCOPE)
endfunction()

# GCC hardly inlines a function that has only one caller, because it must keep a copy for plug-ins.
set(hot -O2)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND hot --param=max-inline-insns-auto=100 --param=max-inline-insns-single=200
       --param=early-inlining-insns=14 --param=inline-unit-growth=100)
endif()

add_unit(mac "core/mac" "${hot}")
add_unit(icn "core/icn|core/mapping" "${hot}")
add_unit(applications "core/items|core/flows|core/apps|core/convergence" "${hot}")
add_unit(phy "core/phy" "${hot}")
add_unit(host "core/kernel|embedded" "${hot}")
add_unit(baselines "core/baselines.*" -O2)
# Little of a run's time is spent in these, so they get the optimisation that builds fastest.
add_unit(formation "core/mac/.+" -O1)
add_unit(others ".+" -O1)
