# What every product target shares: the warnings, and a place in the staged prefix.

# The folder, beside portable files, that holds this host's own.
set(NXP_HOST posix)
if(WIN32)
  set(NXP_HOST win32)
endif()

function(nxp_strict target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wconversion;-Wformat=2;-Wundef;-Wvla>"
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<BOOL:${NXPROF_WERROR}>:-Werror>")
  target_link_libraries(${target} PRIVATE nxp_contracts)
endfunction()

# Builds the target straight into <stage>/<folder>.
function(nxp_stage target folder)
  set(place "$<1:${NXPROF_STAGE}/${folder}>") # an expression gets no per-configuration subfolder
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${place}"
    LIBRARY_OUTPUT_DIRECTORY "${place}"
    ARCHIVE_OUTPUT_DIRECTORY "${place}")
endfunction()
