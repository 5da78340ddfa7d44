# Functions that are hard to hook. shapes.c calls them, and test_hooked_shapes.py says what each gets.
        .intel_syntax noprefix
        .macro function name, align=4
        .p2align \align, 0xCC
        .globl \name
        .def \name; .scl 2; .type 32; .endef
\name:
        .endm
        .text

function twice
        lea eax, [rcx + rcx]
        ret

function loop_at_entry
        add edx, ecx
        dec ecx
        jnz loop_at_entry
        mov eax, edx
        ret

function tail_if_odd
        test cl, 1
        jnz twice
        mov eax, ecx
        ret

# Its caller knows that it keeps r10 and r11.
function keeps_registers
        lea eax, [rcx + 1]
        ret

function passes_them_on
        mov ecx, 12345
        jmp keeps_registers

function takes_r10
        lea eax, [rax + r10*2]
        ret

function relies_on_registers
        .seh_proc relies_on_registers
        sub rsp, 40
        .seh_stackalloc 40
        .seh_endprologue
        mov r10d, 100
        mov r11d, 2000
        call passes_them_on
        add eax, r10d
        add eax, r11d
        mov r10d, 30000
        call takes_r10
        add rsp, 40
        ret
        .seh_endproc

function answers_in_carry
        cmp ecx, 1000000
        ret

function reads_carry
        .seh_proc reads_carry
        sub rsp, 40
        .seh_stackalloc 40
        .seh_endprologue
        mov eax, 7
        call answers_in_carry
        adc eax, 0
        add rsp, 40
        ret
        .seh_endproc

# As MSVC writes it: a way out before the frame, a chained part, and a return that both share.
function early_way_out
        .seh_proc early_way_out
        mov eax, ecx
        test ecx, ecx
        jz 1f
        push rbx
        .seh_pushreg rbx
        sub rsp, 32
        .seh_stackalloc 32
        .seh_endprologue
        mov ebx, ecx
        call twice
        add eax, ebx
        add rsp, 32
        pop rbx
1:      ret
        .seh_endproc

function calls_at_once
        .seh_proc calls_at_once
        sub rsp, 40
        .seh_stackalloc 40
        .seh_endprologue
        call twice
        inc eax
        add rsp, 40
        ret
        .seh_endproc

function with_frame_pointer
        .seh_proc with_frame_pointer
        push rbp
        .seh_pushreg rbp
        push r12
        .seh_pushreg r12
        push rbx
        .seh_pushreg rbx
        mov rbp, rsp
        .seh_setframe rbp, 0
        .seh_endprologue
        mov ebx, ecx
        mov r12d, ecx
        sub rsp, 256
        call twice
        add eax, ebx
        lea rsp, [rbp]
        pop rbx
        pop r12
        pop rbp
        jmp 2f
        .seh_endproc
function after_frame_pointer
2:      add eax, 1000
        ret

# MSVC's kind of table, within the function's range. One case starts inside another's last bytes.
function switches
        .seh_proc switches
        .seh_endprologue
        and ecx, 3
        xor eax, eax
        lea rdx, [rip + __ImageBase]
        .byte 0x8B, 0x8C, 0x8A # mov ecx, [rdx + rcx*4 + table]
        .rva .Ltable
        add rcx, rdx
        jmp rcx
.Lzero: add eax, 50000
.Lone:  inc eax
.Ltwo:  add eax, 70000
        ret
        .p2align 2, 0xCC
.Ltable:
        .rva .Lzero, .Lone, .Ltwo, .Lzero
        .byte 0xC3, 0xC3, 0xC3, 0xC3
        .seh_endproc

function computes_a_jump
        .seh_proc computes_a_jump
        .seh_endprologue
        and ecx, 1
        xor eax, eax
        lea rdx, [rip + 1f]
        lea rdx, [rdx + rcx*2]
        jmp rdx
1:      inc eax
        inc eax
        inc eax
        ret
        .seh_endproc

function enters_another
        .seh_proc enters_another
        .seh_endprologue
        mov eax, 300
        jmp .Lshared
        .seh_endproc

function is_entered
        .seh_proc is_entered
        .seh_endprologue
        mov eax, 4000
.Lshared:
        add eax, ecx
        ret
        .seh_endproc

function has_no_room
        mov eax, ecx
        ret
function follows_closely, 0
        lea eax, [rcx + 50000]
        ret

function pushes_undescribed
        push rbx
        lea eax, [rcx + 600]
        pop rbx
        ret

function holds_an_address
        movabs rax, offset .Lnumber
        mov eax, [rax]
        ret

        .data
.Lnumber:
        .long 77
