/* A coroutine whose stack is switched by hand, with nothing changed in the TEB, as libco does. */
#include "case_win32.h"

enum { STACK_SIZE = 1 << 18 };

static void *main_sp, *coroutine_sp;

LEAF(in_main)
LEAF(in_coroutine)

/* No caller here keeps a vector register across it. */
HIDDEN __attribute__((naked)) static void switch_stacks(void **from, void *to)
{
    __asm__(".irp name, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n push %\\name\n .endr\n"
            "mov %rsp, (%rcx)\n mov %rdx, %rsp\n"
            ".irp name, r15, r14, r13, r12, rdi, rsi, rbp, rbx\n pop %\\name\n .endr\n ret");
}

HIDDEN static void coroutine(void)
{
    for (;;) {
        in_coroutine();
        switch_stacks(&coroutine_sp, main_sp);
    }
}

KEPT static void resume(void)
{
    switch_stacks(&main_sp, coroutine_sp);
    TOUCH();
}

HIDDEN int main(int argc, char **argv)
{
    _Alignas(16) char inside[STACK_SIZE];
    char *stack = RUN_IS("inside")
                      ? inside
                      : VirtualAlloc(NULL, STACK_SIZE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    void **top = (void **)(stack + STACK_SIZE) - 8;

    *top = (void *)coroutine;
    coroutine_sp = top - 8;
    REPEAT (3) {
        if (RUN_IS("inside"))
            resume();
        else
            switch_stacks(&main_sp, coroutine_sp);
        in_main();
    }
    coroutine_sp = NULL;
    return 0;
}
