// What is left alone, and the reason that is recorded, which is in the top half of a word.
//
// RUN(CHECK) -S -O0 -profile-exclude=unwanted -profile-min-size=7
// RUN(CHECK) -S -O1 -profile-exclude=unwanted -profile-min-size=7
#include <nxprof.h>

// CHECK:      .long [[#0x10000]]
// CHECK-NEXT: "naked\000
// CHECK:      .long [[#0x20000]]
// CHECK-NEXT: "by_macro\000
// CHECK:      .long [[#0x20000]]
// CHECK-NEXT: "by_attribute\000
// CHECK:      .long [[#0x30000]]
// CHECK-NEXT: "unwanted\000
// CHECK:      .long [[#0x40000]]
// CHECK-NEXT: "tiny\000
// CHECK:      .long [[#0x50000]]
// CHECK-NEXT: "own_handler\000
// CHECK-NOT:  {{nxp_hook|nxp_personality|fentry}}

volatile int counter;
int elsewhere(void);

__attribute__((naked)) void naked(void)
{
    __asm__("ret");
}

NXP_NO_PROFILE void by_macro(void)
{
}

__attribute__((no_instrument_function)) void by_attribute(void)
{
}

void unwanted(void)
{
}

void tiny(void)
{
    counter++;
}

void own_handler(void)
{
    __asm__ volatile(".seh_handler __C_specific_handler, @except");
    counter += elsewhere() + counter + counter;
}

// CHECK-LABEL: {{^}}tiny_loop:
// CHECK-NOT: fentry
// CHECK: callq nxp_hook_v2
void tiny_loop(void)
{
    for (;;)
        counter = 0;
}
