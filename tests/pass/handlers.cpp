// A function's own language handler runs first, and the runtime's after it.
//
// RUN(CHECK,GNU) -S -O1
// RUN(CHECK,MSVC) -S -O1 --target=x86_64-pc-windows-msvc

extern "C" {
void may_throw();
void abort();

// CHECK-LABEL: {{^}}catches:
// GNU:      .seh_handler nxp_personality_v2_after___gxx_personality_seh0, @unwind, @except
// GNU:      callq nxp_flush_hook_v2
// MSVC:     .seh_handler __CxxFrameHandler3
// MSVC:     .seh_endprologue
// MSVC:     .seh_handler nxp_personality_v2_after___CxxFrameHandler3, @unwind, @except
// MSVC:     .seh_endproc
// MSVC-NOT: nxp_{{.*}}hook
// MSVC:     callq abort
// MSVC-NOT: nxp_{{.*}}hook
void catches()
{
    try {
        may_throw();
    } catch (...) {
        abort();
    }
}

// CHECK-LABEL: {{^}}lost_its_pads:
// CHECK: .seh_handler nxp_personality_v2, @unwind, @except
static void cannot_throw()
{
}

void lost_its_pads()
{
    try {
        cannot_throw();
    } catch (...) {
        may_throw();
    }
}
}

// CHECK:      {{^}}nxp_personality_v2_after_[[OWN:[A-Za-z0-9_]+]]:
// CHECK-NOT:  nxp_hook
// CHECK:      callq [[OWN]]
// CHECK-NEXT: cmpl $1, %eax
// CHECK:      callq nxp_personality_v2
