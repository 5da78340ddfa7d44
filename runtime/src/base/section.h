/* The build puts this before every C file of the runtime, so that all of its code lands in
 * NXP_CODE_SECTION, by which a sampler knows the profiler's time. */
#pragma clang section text = ".nxcode"
