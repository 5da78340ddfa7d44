/* Functions with frames and no unwind data. Each takes a function to call. */
#define SPIN mov $100000, %eax; 9: dec %eax; jnz 9b
#define FUNCTION(name) .globl name; .def name; .scl 2; .type 32; .endef; .p2align 4; name:

/* Leaves a true return address of another function where a leaf would have its own. */
FUNCTION(with_decoy)
    push %rbx
    sub $32, %rsp
    lea after_decoy_call(%rip), %rbx
    mov %rbx, (%rsp)
    SPIN
    call *%rcx
    add $32, %rsp
    pop %rbx
    ret

FUNCTION(decoy)
    sub $40, %rsp
    call *%rcx
after_decoy_call:
    add $40, %rsp
    ret

/* Its frame's size is known only from rbp. */
FUNCTION(with_frame_register)
    push %rbp
    push %rsi
    sub $24, %rsp
    lea 16(%rsp), %rbp
    and $-64, %rsp
    sub $64, %rsp
    SPIN
    call *%rcx
    lea 8(%rbp), %rsp
    pop %rsi
    pop %rbp
    ret

/* The nearest return follows a call that never comes back, and is another function's. */
FUNCTION(with_tail_call)
    push %rsi
    push %rdi
    sub $40, %rsp
    mov %rcx, %rsi
    SPIN
    call *%rsi
    test %rsi, %rsi
    jnz 1f
    call abort
    add $56, %rsp
    ret
1:  mov %rsi, %rax
    add $40, %rsp
    pop %rdi
    pop %rsi
    rex64 jmp *%rax
