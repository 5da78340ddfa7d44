// What becomes of NXP_ZONE's markers. Sites of types 9, 10 and 11 begin, end and unwind a zone.
//
// RUN(CHECK) -S -O0
// RUN(CHECK) -S -O2 --target=x86_64-pc-windows-msvc
// RUN(CHECK) -S -O1 -fsanitize=address
// RUN(LTO) -S -emit-llvm -O2 -flto=thin
#include <nxprof.h>

extern "C" void work();

// The zone's entry follows its function's, and names it.
// CHECK-LABEL: {{^}}zoned:
// CHECK:      .nxprof
// CHECK:      [[PROCEDURE:.Ltmp[0-9]+]]:
// CHECK:      "zoned\000
// CHECK-NEXT: .long
// CHECK-NEXT: .long [[PROCEDURE]]@IMGREL
// CHECK:      "100% {of} $it\000
// CHECK-DAG:  .long [[#0x30109]]
// CHECK-DAG:  .long [[#0x3010A]]
// CHECK-DAG:  .long [[#0x3010B]]
// CHECK-NOT:  nxp_zone_{{begin|end}}
extern "C" void zoned()
{
    NXP_ZONE("100% {of} $it");
    work();
}

// This object has the body only to inline it, which the linker could still do.
// LTO-NOT: call {{.*}}@nxp_zone_
template <class T> inline void elsewhere()
{
    NXP_ZONE("elsewhere");
    work();
}
extern template void elsewhere<int>();

void (*address)() = elsewhere<int>;
