/* Switches stacks as Boost.Context does: it swaps the TEB's bounds too, its own unwind data says
 * nothing of its frame, and a fiber's first function returns to code that never called it. */
#define FUNCTION(name) .globl name; .def name; .scl 2; .type 32; .endef; .p2align 4; name:

/* void switch_stack(void **from, void *to) */
FUNCTION(switch_stack)
    .seh_proc switch_stack
    .seh_endprologue
    .irp saved, %rbp, %rbx, %rsi, %rdi, %r12, %r13, %r14, %r15, %gs:8, %gs:16
    pushq \saved
    .endr
    mov %rsp, (%rcx)
    mov %rdx, %rsp
    .irp saved, %gs:16, %gs:8, %r15, %r14, %r13, %r12, %rdi, %rsi, %rbx, %rbp
    popq \saved
    .endr
    ret
    .seh_endproc

/* void *make_stack(void *base, void *limit, void (*first)(void)) */
FUNCTION(make_stack)
    .seh_proc make_stack
    .seh_endprologue
    lea -144(%rcx), %rax
    mov %rdx, (%rax)
    mov %rcx, 8(%rax)
    mov %r8, 80(%rax)
    lea finish(%rip), %rcx
    mov %rcx, 88(%rax)
    ret
finish:
    ud2
    .seh_endproc
