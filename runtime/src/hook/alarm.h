/* How a thread that may be about to end the process has the events written first. The writer does
 * the work, in host/ending.c, because a faulting thread may have no stack left. */
#ifndef NXP_ALARM_H
#define NXP_ALARM_H

#include "base/base.h"
#include "nxp_trace.h"

typedef enum nxp_alarm_state {
    NXP_ALARM_IDLE,
    NXP_ALARM_CLAIMED, /* by a thread that is filling in the cause */
    NXP_ALARM_PENDING,
} nxp_alarm_state;

/* The latest exception that could be fatal. One that its own handlers meet does not replace it. */
typedef struct nxp_fault {
    nxp_exception_record exception; /* the code is 0 if there has been none */
    const EXCEPTION_RECORD *place;  /* on its thread's stack */
    uintptr_t instruction;
} nxp_fault;

/* The latest call of abort or its like, which a handler can leave by a jump. */
typedef struct nxp_abort {
    DWORD thread_id;
    const uintptr_t *slot; /* where that call has its return address; NULL if there was none */
    uintptr_t site;        /* the address just before that call */
    bool thread_ended;
} nxp_abort;

typedef struct nxp_alarm {
    _Atomic nxp_alarm_state state;
    _Atomic uint64_t served;
    /* The cause is one of these, or both. An unused one has a code or a kind of 0. */
    nxp_exception_record exception;
    nxp_ending_record ending;
    nxp_fault fault;
    nxp_abort abort;
    DWORD overflowed_thread_id; /* found dead by the writer, and not yet in the trace */
} nxp_alarm;

#define NXP_MSVC_THROW 0xE06D7363U

/* Each returns once the writer has served the alarm, or has stalled. They are for an exception's
 * first chance, for a C++ one that no frame has caught, and for the flush hook, where `slot` is
 * where the site's return address is. */
void nxp_alarm_exception(const EXCEPTION_POINTERS *pointers);
void nxp_alarm_uncaught(const EXCEPTION_POINTERS *pointers);
void nxp_alarm_fatal_call(const uintptr_t *slot);

/* Whether the calling thread is inside a filter or handler of the fault, before any unwinding. */
bool nxp_alarm_is_in_fault(void);

/* At exit: whether the program called abort, and is no longer inside that call. */
bool nxp_alarm_has_left_abort(void);

/* At exit: whether the calling thread is inside the abort of a C library's DLL. Code without hooks
 * can have called that, as libstdc++ does for an uncaught exception. */
bool nxp_alarm_is_in_library_abort(void);

/* The calling thread has begun to end. */
void nxp_alarm_thread_ending(void);

#endif
