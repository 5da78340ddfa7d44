// What keeps a procedure whole until the link.
//
// RUN(CHECK) -S -O2 -flto=thin

void elsewhere(void);

// CHECK:     define {{.*}} @flat() {{.*}}#[[FUNCTION:[0-9]+]] personality ptr @nxp_personality_v2
// CHECK:     asm sideeffect {{.*}} #[[ENTRY:[0-9]+]]
// CHECK-NOT: {{alwaysinline|fentry}}
// CHECK:     attributes #[[FUNCTION]] = { noinline
// CHECK-NOT: {{alwaysinline|fentry}}
// CHECK:     attributes #[[ENTRY]] = { noduplicate
// CHECK-NOT: {{alwaysinline|fentry}}
__attribute__((flatten)) void flat(void)
{
    elsewhere();
}
