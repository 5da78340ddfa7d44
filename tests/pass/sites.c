// Where each kind of site goes. An entry's first word is type | version << 8 | words << 16.
//
// RUN(CHECK) -S -O0 -ffunction-sections
// RUN(CHECK,JUMPS) -S -O2 -ffunction-sections --target=x86_64-pc-windows-msvc

void work(void *);
int next(int);
int returns_again(void *) __attribute__((returns_twice));
void SwitchToFiber(void *);
void abort(void);

// CHECK-LABEL: {{^}}plain:
// CHECK:      .seh_handler nxp_personality_v2, @unwind, @except
// CHECK:      .seh_endprologue
// CHECK:      .byte 192
// CHECK-NEXT: callq nxp_hook_v2
// CHECK-NEXT: [[ENTER:.Lnxp_site[0-9]+]]:
// CHECK-NEXT: .section .nxprof,"dr",associative,plain
// CHECK-NEXT: .p2align 2
// CHECK-NEXT: [[PROCEDURE:.Ltmp[0-9]+]]:
// CHECK-NEXT: .long
// CHECK-NEXT: .rva plain
// CHECK-NEXT: .long
// CHECK-NEXT: .long
// CHECK-NEXT: .long [[#@LINE+15]]
// CHECK-NEXT: .long 0
// CHECK-NEXT: .long 0
// CHECK-NEXT: "plain\000plain\000sites\000{{.*}}/tests/pass/sites.c
// CHECK-NEXT: .long [[#0x30103]]
// CHECK-NEXT: .rva [[ENTER]]-5
// CHECK-NEXT: .long [[PROCEDURE]]@IMGREL
// CHECK:      callq next
// CHECK:      callq nxp_hook_v2
// CHECK-NEXT: [[EXIT:.Lnxp_site[0-9]+]]:
// CHECK-NEXT: .section .nxprof,"dr",associative,plain
// CHECK-NEXT: .long [[#0x30104]]
// CHECK-NEXT: .rva [[EXIT]]-5
// CHECK-NEXT: .long [[PROCEDURE]]@IMGREL
// CHECK:      retq
int plain(int x)
{
    return next(x) + 1;
}

// CHECK-LABEL: {{^}}leaf:
// CHECK: .seh_handler nxp_personality_v2
void leaf(void)
{
}

// CHECK-LABEL: {{^}}must_tail:
// CHECK:     .long [[#0x30104]]
// CHECK:     jmp next
// CHECK-NOT: nxp_hook
// CHECK:     .seh_endproc
int must_tail(int x)
{
    __attribute__((musttail)) return next(x);
}

// The jump is the straight path, and the call is made only if the runtime asks for it.
// JUMPS-LABEL: {{^}}tail:
// JUMPS:      cmpq $0, nxp_tail_depth_v2(%rip)
// JUMPS-NEXT: jne
// JUMPS:      .long [[#0x30104]]
// JUMPS:      jmp next
// JUMPS:      cmpq nxp_tail_depth_v2(%rip), %r10
// JUMPS:      callq next
// JUMPS:      .long [[#0x30104]]
// JUMPS:      retq
// JUMPS:      callq nxp_tail_hook_v2
int tail(int x)
{
    return next(x);
}

// The flag says that the stack is dynamic, and the entry comes before it moves.
// CHECK-LABEL: {{^}}dynamic:
// CHECK:      .long 2
// CHECK-NEXT: "dynamic\000
// CHECK:      chkstk
void dynamic(int size)
{
    work(__builtin_alloca(size));
}

// CHECK-LABEL: {{^}}resumes:
// CHECK:     callq returns_again
// CHECK-NOT: callq work
// CHECK:     .long [[#0x30105]]
void resumes(void *buffer)
{
    if (returns_again(buffer))
        work(buffer);
}

// CHECK-LABEL: {{^}}resumes_builtin:
// CHECK: .long [[#0x30105]]
int resumes_builtin(void **buffer)
{
    return __builtin_setjmp(buffer);
}

// CHECK-LABEL: {{^}}switches:
// CHECK: .long [[#0x30106]]
// CHECK: callq SwitchToFiber
// CHECK: .long [[#0x30108]]
// CHECK: .long [[#0x30104]]
void switches(void *fiber)
{
    SwitchToFiber(fiber);
}

// CHECK-LABEL: {{^}}aborts:
// CHECK: callq nxp_flush_hook_v2
// CHECK: .long [[#0x30107]]
// CHECK: callq abort
void aborts(void)
{
    abort();
}

// CHECK-LABEL: {{^}}fails_fast:
// CHECK: callq nxp_flush_hook_v2
// CHECK: int $41
void fails_fast(void)
{
    __asm__ volatile("int {$}0x29" : : "c"(7));
}

// A site's return address would overwrite a red zone.
// CHECK-LABEL: {{^}}system_v:
// CHECK-NOT: -{{[0-9]+}}(%rsp)
// CHECK:     retq
__attribute__((sysv_abi)) int system_v(int x)
{
    volatile int copy = x;

    return copy;
}

// The symbol may come to mean another object's code.
// CHECK-LABEL: {{^}}weak:
// CHECK: .rva .Lnxp_code
__attribute__((weak)) void weak(void)
{
}

// Its section is no COMDAT, so no other may be associated with it.
// CHECK-LABEL: {{^}}placed:
// CHECK: .section .nxprof,"dr"{{$}}
__attribute__((section(".own"))) void placed(void)
{
}
