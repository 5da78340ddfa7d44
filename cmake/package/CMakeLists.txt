# Stages the files that find_package(NexusProfiler) reads, and Visual Studio's property sheet.
include(CMakePackageConfigHelpers)

set(package "${NXPROF_STAGE}/lib/cmake/NexusProfiler")
configure_file(NexusProfilerConfig.cmake "${package}/NexusProfilerConfig.cmake" COPYONLY)
configure_file(instrument.cmake "${package}/instrument.cmake" COPYONLY)
write_basic_package_version_file("${package}/NexusProfilerConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

configure_file(nxprof.props "${NXPROF_STAGE}/share/nxprof/nxprof.props" COPYONLY)
